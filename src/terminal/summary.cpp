#include "terminal/summary.hpp"

#include <fmt/format.h>

#include <string>

namespace proctor {
namespace {

ExitCode code_of(const RunFacts& facts) {
  const ExitCode code = facts.verdict ? facts.verdict->code : ExitCode::failure;
  return code == ExitCode::success && !facts.incomplete.empty() ? ExitCode::failure : code;
}

std::string verdict_words(const RunFacts& facts, std::size_t minimum_expected) {
  switch (code_of(facts)) {
    case ExitCode::success:
      return "Passed!";
    case ExitCode::cancelled:
    case ExitCode::watched_process_ended:
      return "Aborted";
    case ExitCode::too_few_tests:
      return fmt::format(
          "Minimum expected tests policy violation, tests ran {}, minimum expected {}",
          facts.counts.passed + facts.counts.failed, minimum_expected);
    case ExitCode::no_tests:
      return "Zero tests ran";
    default:
      return "Failed!";
  }
}

std::string what_did_not_run(const Counts& counts) {
  if (counts.planned == 0 && counts.finished == 0) return "no test ran.";
  if (counts.not_run() == 0) return "it ended in its last test or after it.";
  return fmt::format("{} test{} did not run.", counts.not_run(), counts.not_run() == 1 ? "" : "s");
}

void write_count(Page& page, std::string_view name, std::size_t count, Colour colour) {
  const std::string line = fmt::format("{}: {}", name, count);
  if (count == 0) {
    page << "  " << line << "\n";
  } else {
    page << "  " << Painted{colour, line} << "\n";
  }
}

}  // namespace

void write_incompleteness(Page& page, const RunFacts& facts) {
  if (facts.incomplete.empty()) return;
  page << "\n"
       << Painted{Colour::red, "The run is incomplete: " + what_did_not_run(facts.counts)} << "\n"
       << Lines{facts.incomplete, 2};
}

void write_artifacts(Page& page, const RunFacts& facts, std::string_view heading) {
  if (facts.reports.empty() && facts.artifacts.empty()) return;
  page << "\n  " << heading << "\n";
  for (const auto* list : {&facts.reports, &facts.artifacts}) {
    for (const Artifact& artifact : *list) {
      page << "    - " << Inline{artifact.path.native()};
      if (artifact.description == "overwritten")
        page << " " << Painted{Colour::faint, "(overwritten)"};
      page << "\n";
    }
  }
}

void write_subject(Page& page, const RunFacts& facts) {
  if (facts.executables.size() == 1) {
    const Executable& executable = facts.executables.front();
    page << " - " << Inline{executable.path.native() + " " + describe_target(executable)};
  }
  page << "\n";
}

void write_summary(Page& page, const RunFacts& facts, const SummaryExtras& extras) {
  const Counts& counts = facts.counts;
  const bool passed = code_of(facts) == ExitCode::success;
  page << "\n"
       << Painted{passed ? Colour::green : Colour::red,
                  "Test run summary: " + verdict_words(facts, extras.minimum_expected)};
  write_subject(page, facts);
  page << "  total: " << counts.total() << "\n";
  write_count(page, "failed", counts.failed, Colour::red);
  write_count(page, "succeeded", counts.passed, Colour::green);
  write_count(page, "skipped", counts.skipped, Colour::yellow);
  if (counts.not_run() > 0) write_count(page, "not run", counts.not_run(), Colour::red);
  if (extras.fails_on_flaky && counts.flaky > 0) {
    page << "  " << Painted{Colour::red, fmt::format("flaky: {} (--fail-on-flaky)", counts.flaky)}
         << "\n";
  } else if (extras.flaky > 0) {
    write_count(page, "flaky", extras.flaky, Colour::yellow);
  }
  if (counts.sanitizer_reports > 0) {
    write_count(page, "with sanitizer reports", counts.sanitizer_reports, Colour::yellow);
  }
  if (counts.excused > 0) write_count(page, "excused", counts.excused, Colour::yellow);
  page << "  duration: " << facts.finish - facts.start << "\n";
  if (!passed && facts.verdict && facts.verdict->exit_status == 0) {
    page << "  exit code: 0, because " << static_cast<std::size_t>(facts.verdict->code)
         << " is ignored\n";
  }
}

}  // namespace proctor
