#include "state/run_state.hpp"

#include <algorithm>
#include <exception>
#include <map>
#include <proctor/framework.hpp>
#include <utility>

#include "state/judgement.hpp"

namespace proctor {
namespace {

constexpr std::string_view incomplete_run = "Incomplete run";

/// For a run without a failed result.
std::string cause_of_failure(const RunFacts& facts, ExitCode code) {
  if (code == ExitCode::no_tests) return "No test ran. ";
  if (code == ExitCode::too_few_tests)
    return "Fewer tests ran than --minimum-expected-tests asks. ";
  if (code == ExitCode::tests_failed && facts.counts.flaky > 0) {
    return "A test is flaky, which --fail-on-flaky forbids. ";
  }
  std::string errors;
  for (const Note& note : facts.notes) {
    if (note.severity == Severity::error) errors += note.text + "\n";
  }
  return errors;
}

}  // namespace

TimePoint current_time() { return std::chrono::system_clock::now(); }

void RunState::add_artifact(Artifact artifact) {
  facts_.artifacts.push_back(artifact);
  emit(ArtifactAdded{artifact});
}

void RunState::add_note(Severity severity, std::string text) {
  const Note note{.severity = severity, .text = std::move(text), .time = current_time()};
  facts_.notes.push_back(note);
  emit(NoteAdded{note});
}

void RunState::cancel(std::string reason) {
  if (!troubles_.cancellation.empty() || facts_.verdict) return;
  troubles_.cancellation = reason.empty() ? "by an extension" : std::move(reason);
  mark_incomplete("The run was cancelled " + troubles_.cancellation + ".");
}

template <class Call>
void RunState::ask_policies(const Call& call) {
  for (Policy* policy : policies_) {
    try {
      call(*policy);
    } catch (const std::exception& error) {
      fail(error.what());
    }
  }
}

void RunState::emit(const Event& event) {
  for (Observer*& observer : observers_) {
    try {
      if (observer != nullptr) observer->on(event, *this);
    } catch (const std::exception& error) {
      observer = nullptr;
      fail(error.what());
    }
  }
  if (std::holds_alternative<RunStarted>(event)) {
    ask_policies([&](Policy& policy) { policy.begin(*this); });
  }
}

bool RunState::may_retry() const { return std::ranges::any_of(policies_, &Policy::may_retry); }

bool RunState::must_arrange() const {
  return std::ranges::any_of(policies_, &Policy::must_arrange);
}

void RunState::list(const Test& test) {
  ++listed_;
  emit(TestListed{test});
}

void RunState::apply_policies(Result& result) {
  ask_policies([&](Policy& policy) { apply_judgement(result, policy.judge(result)); });
}

void RunState::amend(std::size_t index, Judgement judgement) {
  Result& result = facts_.results.at(index);
  count(result, -1);
  apply_judgement(result, std::move(judgement));
  count(result, 1);
}

void RunState::review() {
  if (std::exchange(is_reviewed_, true) || policies_.empty()) return;
  ask_policies(
      [&](Policy& policy) { policy.review(*this, std::bind_front(&RunState::amend, this)); });
  list_slow_results();
  const auto was_left_out = [](const Result& result) {
    return result.outcome == Outcome::skipped &&
           result.evidence().skip_reason == after_failure_reason;
  };
  if (!facts_.incomplete.empty() || facts_.counts.not_run() > 0 ||
      std::ranges::any_of(facts_.results, was_left_out)) {
    return;
  }
  for (std::size_t index = 0; index < facts_.results.size(); ++index) {
    if (!is_excusable(facts_.results[index])) continue;
    ask_policies([&](Policy& policy) {
      if (policy.excuses(facts_.results[index])) amend(index, {.excused = true});
    });
  }
}

void RunState::list_slow_results() {
  std::multimap<Duration, std::size_t, std::greater<>> by_loss;
  for (std::size_t index = 0; const Result& result : facts_.results) {
    if (const auto& slow = result.evidence().slow)
      by_loss.emplace(result.duration - slow->usual, index);
    ++index;
  }
  for (const auto& [loss, index] : by_loss) facts_.slow_results.push_back(index);
}

void RunState::count(const Result& result, int step) {
  Counts& counts = facts_.counts;
  if (is_failure(result.outcome)) {
    counts.failed += step;
    if (!result.test.is_phase) failed_tests_ += step;
    if (result.outcome == Outcome::errored && result.host != 0) deaths_ += step;
  } else {
    (result.outcome == Outcome::passed ? counts.passed : counts.skipped) += step;
  }
  if (!result.test.is_phase) counts.finished += step;
  if (!result.has_evidence()) return;
  if (result.evidence().excused) counts.excused += step;
  if (result.is_flaky()) counts.flaky += step;
  const auto has_reports = [](const Result& attempt) {
    return !attempt.evidence().sanitizer_reports.empty();
  };
  if (has_reports(result) || std::ranges::any_of(result.evidence().earlier_attempts, has_reports)) {
    counts.sanitizer_reports += step;
  }
}

void RunState::add_attempt(std::size_t index, Result attempt) {
  Result& result = facts_.results.at(index);
  count(result, -1);
  if (is_failure(result.outcome) || result.was_retried()) {
    auto& attempts = attempt.edit_evidence().earlier_attempts;
    attempts = std::exchange(result.edit_evidence().earlier_attempts, {});
    forget_standing(result.edit_evidence());
    if (is_failure(result.outcome)) attempts.push_back(std::move(result));
  }
  result = std::move(attempt);
  apply_policies(result);
  count(result, 1);
  emit(ResultAdded{result, /*is_replacement=*/true});
}

void RunState::add_result(Result result) {
  apply_policies(result);
  count(result, 1);
  if (needs(Need::results)) {
    emit(ResultAdded{facts_.results.emplace_back(std::move(result))});
  } else {
    emit(ResultAdded{result});
  }
}

void RunState::replay_results() {
  for (Result& result : facts_.results) {
    count(result, -1);
    apply_policies(result);
    count(result, 1);
    emit(ResultAdded{result});
  }
}

void RunState::mark_incomplete(std::string reason) {
  if (facts_.incomplete.empty()) facts_.incomplete = std::move(reason);
}

void RunState::fail(std::string text) {
  troubles_.own_failure = true;
  add_note(Severity::error, std::move(text));
}

Test RunState::phase(std::string_view suite, std::string_view name) {
  const Executable& executable = facts_.executables.front();
  Test test{.executable = &executable,
            .suite = intern(suite.empty() ? executable.name : suite),
            .name = std::string{name},
            .is_phase = true,
            .is_outside_suites = suite.empty()};
  test.uid.append(test.suite).append(".").append(name);
  return test;
}

Result RunState::own_result(std::string_view name, Outcome outcome, std::string message) {
  Result result;
  result.test = phase({}, name);
  result.outcome = outcome;
  result.start = current_time();
  result.edit_evidence().failures.push_back({.message = std::move(message)});
  return result;
}

void RunState::close() {
  review();
  const Counts& counts = facts_.counts;
  if (counts.not_run() > 0) mark_incomplete("The framework stopped before its last test.");
  // Readers count failed results and ignore what a report says about the run.
  if (!facts_.incomplete.empty() && counts.failed == counts.excused) {
    const Outcome outcome = troubles_.cancellation.empty() ? Outcome::errored : Outcome::cancelled;
    add_result(own_result(incomplete_run, outcome, facts_.incomplete));
  }
  facts_.output_outside_tests = texts_.add(outside_tests_.take());
  facts_.finish = current_time();
}

void RunState::with_failure(Result failure, const std::string& incomplete,
                            const std::function<void()>& use) {
  struct Undo {
    RunFacts& facts;
    std::string incomplete;
    ~Undo() {
      facts.incomplete = std::move(incomplete);
      facts.results.pop_back();
      --facts.counts.failed;
    }
  };
  facts_.results.push_back(std::move(failure));
  ++facts_.counts.failed;
  const Undo undo{facts_, facts_.incomplete};
  facts_.incomplete = incomplete;
  use();
}

void RunState::as_if_killed(const std::string& reason, const std::function<void()>& use) {
  Result failure = own_result(incomplete_run, Outcome::errored, reason);
  facts_.finish = failure.start;
  with_failure(std::move(failure), reason, use);
}

void RunState::with_verdict_as_result(const std::function<void()>& use) {
  const Verdict verdict = facts_.verdict.value_or(Verdict{});
  if (verdict.exit_status == 0 || facts_.counts.failed > facts_.counts.excused) return use();
  Result failure =
      own_result("Failed run", Outcome::failed,
                 cause_of_failure(facts_, verdict.code) + "The run ended with exit code " +
                     std::to_string(verdict.exit_status) + ".");
  failure.start = facts_.finish;
  with_failure(std::move(failure), facts_.incomplete, use);
}

std::string_view RunState::intern(std::string_view text) { return *interned_.emplace(text).first; }

}  // namespace proctor
