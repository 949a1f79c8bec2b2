#include "cli/printing.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <span>

#include "settings/spelling.hpp"
#include "terminal/inert_text.hpp"

namespace proctor::cli {
namespace {

void write_to(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void print_to(std::FILE* stream, std::string_view prefix, std::string_view text) {
  std::string page{prefix};
  for (const std::string_view line : split(text, "\n")) {
    InertLine{page, Tabs::kept}.append(line);
    page += '\n';
  }
  write_to(stream, page);
}

void print_failures(const RunFacts& facts) {
  constexpr std::size_t most = 20;
  std::size_t shown = 0;
  for (const Result& result : facts.results) {
    if (!is_failure(result.outcome)) continue;
    if (shown++ == most) return print_line(fmt::format("and {} more", facts.counts.failed - most));
    std::string line = fmt::format("failed {} ({})", result.test.uid, result.test.executable->name);
    for (const std::string& label : result.evidence().labels) line += " [" + label + "]";
    print_line(line);
  }
}

std::string_view verdict_word(const RunFacts& facts) {
  if (!facts.incomplete.empty()) return "Incomplete";
  if (facts.counts.failed > facts.counts.excused) return "Failed";
  return facts.counts.total() == 0 ? "No tests" : "Passed";
}

}  // namespace

void print_as_is(std::string_view text) { write_to(stdout, text); }
std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_line(std::string_view text) { print_to(stdout, "", text); }
void print_warning(std::string_view text) { print_to(stderr, "warning: ", text); }
void print_error(std::string_view text) { print_to(stderr, "error: ", text); }

void print_problems(const std::vector<Note>& notes, std::size_t first) {
  for (const Note& note : std::span{notes}.subspan(first)) {
    if (note.severity != Severity::information) print_warning(note.text);
  }
}

void print_verdict(const RunFacts& facts) {
  const Counts& counts = facts.counts;
  print_failures(facts);
  if (!facts.incomplete.empty()) print_line(facts.incomplete);
  std::string line =
      fmt::format("{}: {} total, {} passed, {} failed, {} skipped", verdict_word(facts),
                  counts.total(), counts.passed, counts.failed, counts.skipped);
  if (counts.flaky > 0) line += fmt::format(", {} flaky", counts.flaky);
  if (counts.excused > 0) line += fmt::format(", {} excused", counts.excused);
  if (counts.not_run() > 0) line += fmt::format(", {} not run", counts.not_run());
  print_line(line);
  for (const Artifact& report : facts.reports) print_line("Wrote " + report.path.string());
}

}  // namespace proctor::cli
