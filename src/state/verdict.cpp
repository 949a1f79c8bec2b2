#include "state/verdict.hpp"

#include <cstdlib>
#include <string>

#include "settings/core_options.hpp"
#include "settings/load.hpp"

namespace proctor {
namespace {

ExitCode count_code(const RunState& run, const Settings& settings, bool is_partial) {
  if (settings.has(options::list_tests)) {
    return run.listed() == 0 ? ExitCode::no_tests : ExitCode::success;
  }
  // One of CTest's many launches, or one shard, cannot answer for the size of the whole.
  const bool is_one_of_many = is_partial && settings.dialect() == Dialect::framework;
  const bool is_minimum_typed = was_typed(settings, options::minimum_expected_tests);
  if (is_one_of_many && !is_minimum_typed) return ExitCode::success;

  const Counts& counts = run.facts().counts;
  if (run.troubles().is_empty_shard && counts.total() == 0 && run.facts().shard)
    return ExitCode::success;
  const auto ran = static_cast<std::int64_t>(counts.finished - counts.skipped);
  if (const auto minimum = settings.integer(options::minimum_expected_tests);
      minimum && (is_minimum_typed || !run.facts().shard)) {
    return ran < *minimum ? ExitCode::too_few_tests : ExitCode::success;
  }
  const bool is_strict = settings.text(options::zero_tests_policy) == "strict";
  const bool is_empty = ran == 0 && (is_strict || counts.skipped == 0);
  return is_empty && !run.troubles().is_empty_shard ? ExitCode::no_tests : ExitCode::success;
}

ExitCode platform_code(const RunState& run, const Settings& settings, bool is_partial) {
  const Troubles& troubles = run.troubles();
  const Counts& counts = run.facts().counts;
  const auto maximum = settings.integer(options::maximum_failed_tests);
  if (troubles.watched_process_ended) return ExitCode::watched_process_ended;
  if (!troubles.cancellation.empty()) return ExitCode::cancelled;
  if (!troubles.refusal.empty()) return ExitCode::invalid_usage;
  if (troubles.aborted) return ExitCode::failure;
  if (run.deaths() > 0) return ExitCode::host_died;
  if (maximum && static_cast<std::int64_t>(run.failed_tests()) >= *maximum) {
    return ExitCode::too_many_failures;
  }
  if (troubles.session_failed) return ExitCode::session_failed;
  if (counts.failed > counts.excused) return ExitCode::tests_failed;
  if (counts.flaky > 0 && settings.boolean(options::fail_on_flaky)) return ExitCode::tests_failed;
  if (troubles.own_failure) return ExitCode::failure;
  return count_code(run, settings, is_partial);
}

bool is_ignored(ExitCode code, const Settings& settings) {
  if (code == ExitCode::failure || code == ExitCode::cancelled || code == ExitCode::invalid_usage ||
      code == ExitCode::watched_process_ended) {
    return false;
  }
  std::string list = ";";
  for (const char character : settings.text(options::ignore_exit_code)) {
    if (character != ' ') list += character;
  }
  return (list + ';').find(';' + std::to_string(static_cast<int>(code)) + ';') != std::string::npos;
}

Conclusion by_signal(ExitCode code, int signal) { return {{code, 128 + signal}, signal}; }

Conclusion as_the_framework(ExitCode code, const RunState& run, const Request::ExitCodes& own) {
  const Troubles& troubles = run.troubles();
  const Counts& counts = run.facts().counts;
  if (troubles.cancelling_signal != 0) return by_signal(code, troubles.cancelling_signal);
  if (code == ExitCode::invalid_usage) return {{code, static_cast<int>(code)}};
  if (!troubles.cancellation.empty()) return {{code, EXIT_FAILURE}};

  const bool all_is_excused = code == ExitCode::success && counts.excused > 0;
  const bool keeps_host_status = troubles.is_judged_by_results ? run.deaths() > 0 : !all_is_excused;
  if (troubles.host_status && keeps_host_status) {
    if (const auto* signalled = std::get_if<Signalled>(&*troubles.host_status)) {
      return by_signal(code, signalled->signal);
    }
    return {{code, std::get<Exited>(*troubles.host_status).code}};
  }
  const bool is_red =
      run.deaths() > 0 || (troubles.failed_at_exit && !troubles.is_judged_by_results) ||
      (troubles.is_judged_by_results && code != ExitCode::success && code != ExitCode::no_tests) ||
      troubles.own_failure || !run.facts().incomplete.empty() || code == ExitCode::too_few_tests;
  if (is_red) return {{code, code == ExitCode::tests_failed ? own.failed : EXIT_FAILURE}};
  int status = EXIT_SUCCESS;
  if (counts.total() == counts.skipped && !(troubles.is_empty_shard && run.facts().shard)) {
    status = counts.skipped == 0 ? own.none_ran : own.all_skipped;
  }
  return {{code == ExitCode::no_tests ? ExitCode::success : code, status}};
}

}  // namespace

Conclusion conclude(const RunState& run, const Settings& settings, const Request& request) {
  const ExitCode code = platform_code(run, settings, /*is_partial=*/!request.selection.empty());
  if (settings.dialect() == Dialect::framework && !settings.has(options::list_tests)) {
    return as_the_framework(code, run, request.exit_codes);
  }
  if (!is_ignored(code, settings)) return {{code, static_cast<int>(code)}};
  // Lost evidence is never hidden behind an ignored code.
  return {{code, run.troubles().own_failure ? EXIT_FAILURE : EXIT_SUCCESS}};
}

}  // namespace proctor
