#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "wording.hpp"

namespace proctor::reporter {
namespace {

bool stands_as(const Result& result, Standing::Kind kind) {
  const auto& standing = result.evidence().standing;
  return standing && standing->kind == kind;
}

int rank_of(const Result& result) {
  if (result.outcome == Outcome::errored) return 0;
  if (result.evidence().quarantined) return 4;
  if (stands_as(result, Standing::Kind::regression)) return 0;
  if (stands_as(result, Standing::Kind::flaky)) return 3;
  return stands_as(result, Standing::Kind::failing) ? 2 : 1;
}

RunError explain(const RunFacts& facts, ExitCode code) {
  switch (code) {
    case ExitCode::tests_failed:
      return {"FlakyTests", "Tests passed only on a retry, and --fail-on-flaky is given."};
    case ExitCode::cancelled:
    case ExitCode::watched_process_ended:
      return {"TestSessionAborted", facts.incomplete};
    case ExitCode::no_tests:
      return {"ZeroTests", "No test ran."};
    case ExitCode::too_few_tests:
      return {"MinimumExpectedTestsPolicyViolation",
              "Fewer tests ran than --minimum-expected-tests asks for."};
    case ExitCode::session_failed:
      return {"TestAdapterTestSessionFailure", "The framework refused to start the run."};
    case ExitCode::too_many_failures:
      return {"TestExecutionStoppedForMaxFailedTests", "The run reached --maximum-failed-tests."};
    default:
      break;
  }
  const auto error = std::ranges::find(facts.notes, Severity::error, &Note::severity);
  return {"GenericFailure", error != facts.notes.end() ? error->text : facts.incomplete};
}

std::string describe_left_out(const std::vector<const Result*>& failures, const RunFacts& facts) {
  constexpr std::size_t most_named = 10;
  if (failures.empty()) return {};
  std::string text = fmt::format(
      "{} more {} not annotated, because the service keeps {} errors and {} warnings for a step: ",
      failures.size(), failures.size() == 1 ? "failure is" : "failures are", most_annotations,
      most_annotations);
  for (std::size_t at = 0; at < std::min(failures.size(), most_named); ++at) {
    text.append(at == 0 ? "" : ", ").append(name_in_run(failures[at]->test, facts));
  }
  return failures.size() > most_named ? text + " and others" : text;
}

}  // namespace

std::vector<const Result*> ranked_failures(const RunFacts& facts) {
  std::vector<const Result*> failures;
  for (const Result& result : facts.results) {
    if (is_failure(result.outcome)) failures.push_back(&result);
  }
  std::ranges::stable_sort(failures, {}, [](const Result* result) { return rank_of(*result); });
  std::set<std::pair<const Executable*, std::string_view>> seen;
  std::erase_if(failures, [&](const Result* result) {
    return !seen.emplace(result->test.executable, result->test.uid).second;
  });
  return failures;
}

std::optional<RunError> error_of(const RunFacts& facts) {
  if (!facts.verdict || facts.verdict->exit_status == 0) return {};
  const ExitCode code = facts.verdict->code;
  const bool is_told_by_tests = code == ExitCode::tests_failed || code == ExitCode::host_died;
  if (is_told_by_tests && facts.counts.failed > facts.counts.excused) return {};
  RunError error = explain(facts, code);
  error.title =
      fmt::format("Test run failed (exit code {}: {})", facts.verdict->exit_status, error.title);
  return error;
}

Annotations choose_annotations(const RunFacts& facts, AnnotationRules rules) {
  Annotations annotations;
  std::vector<const Result*> left_out;
  for (const Result* result : ranked_failures(facts)) {
    const bool is_warning =
        rules.demotes_all || result->evidence().excused || result->evidence().quarantined ||
        (rules.demotes_known_flaky && stands_as(*result, Standing::Kind::flaky));
    std::size_t& used = is_warning ? rules.warnings_used : rules.errors_used;
    if (used++ < most_annotations) {
      annotations.chosen.push_back({result, is_warning ? Severity::warning : Severity::error});
    } else {
      left_out.push_back(result);
    }
  }
  annotations.left_out = describe_left_out(left_out, facts);
  return annotations;
}

}  // namespace proctor::reporter
