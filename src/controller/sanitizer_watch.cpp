#include "controller/sanitizer_watch.hpp"

#include <charconv>
#include <optional>
#include <proctor/output.hpp>

namespace proctor {
namespace {

constexpr std::size_t longest_line = 4096;
constexpr std::size_t most_reports = 100;
constexpr std::string_view undefined_behaviour = ": runtime error: ";

/// Takes `:NUMBER` off the end of `place`.
std::optional<int> take_number(std::string_view& place) {
  const std::size_t colon = place.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  int number = 0;
  const char* const end = place.data() + place.size();
  const auto parsed = std::from_chars(place.data() + colon + 1, end, number);
  if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  place = place.substr(0, colon);
  return number;
}

std::optional<Failure> parse_report(std::string_view line) {
  const std::size_t at = line.find(undefined_behaviour);
  if (at == std::string_view::npos) {
    const bool is_summary = line.starts_with("SUMMARY: ThreadSanitizer: ") ||
                            line.starts_with("SUMMARY: AddressSanitizer: ");
    return is_summary ? std::optional{Failure{.message = std::string{line}}} : std::nullopt;
  }
  std::string_view place = line.substr(0, at);
  Failure report{.message = std::string{line.substr(at + 2)}};
  const auto last = take_number(place);
  if (!last) return place.ends_with("<unknown>") ? std::optional{report} : std::nullopt;
  report.line = take_number(place).value_or(*last);
  report.file = place;
  return report;
}

}  // namespace

void SanitizerWatch::read(std::string_view bytes) {
  const std::size_t last_break = bytes.rfind('\n');
  if (last_break != std::string_view::npos) {
    const std::size_t first_break = bytes.find('\n');
    search(unfinished_line_.append(bytes.substr(0, first_break + 1)));
    search(bytes.substr(first_break + 1, last_break - first_break));
    unfinished_line_.clear();
    bytes.remove_prefix(last_break + 1);
  }
  unfinished_line_ += bytes.substr(bytes.size() - std::min(bytes.size(), longest_line));
  unfinished_line_.erase(0,
                         unfinished_line_.size() - std::min(unfinished_line_.size(), longest_line));
}

void SanitizerWatch::search(std::string_view lines) {
  for (const std::string_view sign : {std::string_view{"runtime error: "}, {"SUMMARY: "}}) {
    for (std::size_t at = lines.find(sign);
         at != std::string_view::npos && reports_.size() < most_reports;
         at = lines.find(sign, at)) {
      const std::size_t start = lines.rfind('\n', at) + 1;
      at = lines.find('\n', at);
      // With `color=always`, sequences surround each part.
      if (auto report = parse_report(plain_text(lines.substr(start, at - start)))) {
        reports_.push_back(std::move(*report));
      }
    }
  }
}

}  // namespace proctor
