#pragma once

#include <cstddef>
#include <functional>
#include <proctor/run.hpp>
#include <string>

#include "repository.hpp"

namespace proctor::reporter {

struct SummaryStyle {
  const Repository& repository;
  /// The address of a line in the service's view of the source; empty if there is none.
  std::function<std::string(const Place&)> link;
  std::size_t most_bytes;
};

/// A finished run in Markdown. What does not fit is left out from the least pressing end, and
/// counted. The verdict is always there.
[[nodiscard]] std::string markdown_summary(const RunFacts& facts, const SummaryStyle& style);

/// The address of `place` in a repository on GitHub.
[[nodiscard]] std::string github_link(std::string_view repository_url, std::string_view commit,
                                      const Place& place);

}  // namespace proctor::reporter
