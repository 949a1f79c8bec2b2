// Text from outside stands only in code spans and fenced blocks, where Markdown reads no markup,
// HTML, links or mentions.

#include "summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/ci.hpp>
#include <proctor/output.hpp>
#include <proctor/reporting.hpp>
#include <span>
#include <vector>

#include "findings.hpp"
#include "wording.hpp"

namespace proctor::reporter {
namespace {

using Results = std::vector<const Result*>;

constexpr std::size_t most_detailed = 50;
constexpr std::size_t most_listed = 200;
constexpr std::size_t longest_details = 6000;
/// For the headings that are still to come, and the lines that count what is left out.
constexpr std::size_t reserved_bytes = 600;

/// More backticks than `text` has in a row.
std::string fence_for(std::string_view text, std::size_t fewest) {
  std::size_t in_a_row = 0;
  for (const char byte : text) {
    in_a_row = byte == '`' ? in_a_row + 1 : 0;
    fewest = std::max(fewest, in_a_row + 1);
  }
  std::string fence;
  return fence.append(fewest, '`');
}

std::string code_span(std::string_view bytes) {
  std::string text = inert_text(bytes);
  std::ranges::replace(text, '\n', ' ');
  const std::string fence = fence_for(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || text.empty() ? " " : "", text);
}

std::string code_block(std::string_view inert) {
  return fmt::format("{0}text\n{1}\n{0}\n\n", fence_for(inert, 3), inert);
}

template <class Predicate>
Results select(const RunFacts& facts, Predicate predicate) {
  Results selected;
  for (const Result& result : facts.results) {
    if (predicate(result)) selected.push_back(&result);
  }
  return selected;
}

std::string_view verdict_of(const RunFacts& facts) {
  if (!facts.incomplete.empty()) return "Incomplete";
  if (facts.verdict && facts.verdict->code == ExitCode::success) {
    return facts.counts.failed > 0 ? "Passed, with excused failures" : "Passed";
  }
  return facts.counts.total() == 0 ? "No tests" : "Failed";
}

class Summary {
 public:
  Summary(const RunFacts& facts, const SummaryStyle& style) : facts_{facts}, style_{style} {}

  std::string write() && {
    write_verdict();
    write_failures();
    write_list("Flaky tests", select(facts_, std::mem_fn(&Result::is_flaky)), [](auto& result) {
      return fmt::format("passed on attempt {}", result.evidence().earlier_attempts.size() + 1);
    });
    const auto time = [](const Result& result) { return duration_text(result.duration); };
    Results slow;
    for (const std::size_t place : facts_.slow_results) slow.push_back(&facts_.results[place]);
    write_list("Slow tests", slow, time);
    write_list("Slowest tests", slowest(), time);
    return std::move(text_);
  }

 private:
  void write_verdict() {
    const Counts& counts = facts_.counts;
    const std::string_view verdict = verdict_of(facts_);
    const std::string_view sign = counts.failed > 0 ? "⚠️" : "✅";
    text_ = fmt::format(
        "\n## {} Test Run Summary — {}\n\n"
        "| Verdict | Total | Passed | Failed | Skipped | Flaky | Not run | Duration |\n"
        "|---|--:|--:|--:|--:|--:|--:|--:|\n| **{}** | {} | {} | {} | {} | {} | {} | {} |\n\n",
        verdict.starts_with("Passed") ? sign : "❌", code_span(subject_of(facts_)), verdict,
        counts.total(), counts.passed, counts.failed, counts.skipped, counts.flaky,
        counts.not_run(), duration_text(facts_.finish - facts_.start));
    const auto error = error_of(facts_);
    if (error) text_ += fmt::format("**{}**\n\n", error->title);
    const std::string reason = error && facts_.incomplete.empty() ? error->text : facts_.incomplete;
    if (!reason.empty()) text_ += code_block(inert_text(abridge(inert_text(reason), 800)));
  }

  void write_failures() {
    const Results failures = ranked_failures(facts_);
    if (failures.empty()) return;
    text_ += "### Failures\n\n";
    std::span rest{failures};
    for (std::size_t count = 0; count < most_detailed && !rest.empty(); ++count) {
      const Result& failure = *rest.front();
      const std::string entry = fmt::format(
          "#### {} {}{}\n\n{}{}", code_span(name_in_run(failure.test, facts_)), verb_for(failure),
          labels_after(failure), source_of(style_.repository.blame(failure), "", "\n\n"),
          code_block(details_of(failure, longest_details)));
      // A quarter of the room stays for the lists.
      if (!add(entry, style_.most_bytes - style_.most_bytes / 4)) break;
      rest = rest.subspan(1);
    }
    write_list("More failures, without their messages", rest,
               [](auto& result) { return std::string{verb_for(result)}; });
  }

  void write_list(std::string_view heading, std::span<const Result* const> results,
                  const std::function<std::string(const Result&)>& describe) {
    if (results.empty()) return;
    text_ += fmt::format("### {}\n\n", heading);
    std::size_t listed = 0;
    for (const Result* result : results.first(std::min(results.size(), most_listed))) {
      const Repository& repository = style_.repository;
      const auto place = is_failure(result->outcome) ? repository.blame(*result)
                                                     : repository.definition_of(result->test);
      const std::string line =
          fmt::format("- {} {}{}{}\n", code_span(name_in_run(result->test, facts_)),
                      describe(*result), labels_after(*result), source_of(place, " — ", ""));
      if (!add(line, style_.most_bytes)) break;
      ++listed;
    }
    if (listed < results.size())
      text_ += fmt::format("- {} more left out\n", results.size() - listed);
    text_ += "\n";
  }

  [[nodiscard]] Results slowest() const {
    constexpr std::size_t shown = 10;
    Results results = select(facts_, [](const Result& result) {
      return !result.test.is_phase && result.duration >= std::chrono::milliseconds{1};
    });
    const auto end = results.begin() + static_cast<std::ptrdiff_t>(std::min(results.size(), shown));
    std::ranges::partial_sort(results, end, std::greater{}, &Result::duration);
    results.erase(end, results.end());
    return results;
  }

  static std::string labels_after(const Result& result) {
    const std::string labels = labels_of(result);
    return labels.empty() ? "" : " " + code_span(labels);
  }

  [[nodiscard]] std::string source_of(const std::optional<Place>& place, std::string_view before,
                                      std::string_view after) const {
    if (!place) return {};
    std::string name =
        code_span(place->line > 0 ? fmt::format("{}:{}", place->file, place->line) : place->file);
    if (const std::string link = style_.link(*place); !link.empty()) {
      name = fmt::format("[{}]({})", name, url_encoded(link, ":/?#&=%@"));
    }
    return fmt::format("{}{}{}", before, name, after);
  }

  bool add(std::string_view entry, std::size_t limit) {
    const bool fits = text_.size() + entry.size() + reserved_bytes <= limit;
    if (fits) text_ += entry;
    return fits;
  }

  const RunFacts& facts_;
  const SummaryStyle& style_;
  std::string text_;
};

}  // namespace

std::string markdown_summary(const RunFacts& facts, const SummaryStyle& style) {
  return Summary{facts, style}.write();
}

std::string github_link(std::string_view repository_url, std::string_view commit,
                        const Place& place) {
  return fmt::format("{}/blob/{}/{}{}", repository_url, commit, url_encoded(place.file, "/"),
                     place.line > 0 ? fmt::format("#L{}", place.line) : "");
}

}  // namespace proctor::reporter
