#include "step_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/output.hpp>
#include <stdexcept>

#include "reporter/summary.hpp"
#include "reporter/wording.hpp"

namespace proctor::github {
namespace {

/// The service drops the whole summary of a step that has more.
constexpr std::uint64_t largest_step_summary = 1U << 20U;

std::string link_to(const reporter::Place& place) {
  const std::string_view server = reporter::variable("GITHUB_SERVER_URL");
  const std::string_view repository = reporter::variable("GITHUB_REPOSITORY");
  const std::string_view commit = reporter::variable("GITHUB_SHA");
  if (server.empty() || repository.empty() || commit.empty()) return {};
  return reporter::github_link(fmt::format("{}/{}", server, repository), commit, place);
}

}  // namespace

void append_summary(const std::filesystem::path& file, const RunFacts& facts,
                    const reporter::Repository& repository) {
  append_to_file(file, [&](std::uint64_t size) {
    const std::size_t room = largest_step_summary - std::min(size, largest_step_summary);
    // Half, so that the step's next executable has room too.
    std::string text = reporter::markdown_summary(
        facts, {.repository = repository, .link = link_to, .most_bytes = room / 2});
    if (text.size() > room) throw std::runtime_error{"the step's summary has reached 1 MiB"};
    return text;
  });
}

}  // namespace proctor::github
