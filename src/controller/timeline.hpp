#pragma once

#include <array>
#include <optional>
#include <proctor/result.hpp>
#include <span>
#include <string>
#include <vector>

#include "controller/captured_stream.hpp"
#include "controller/failure_list.hpp"
#include "journal/records.hpp"
#include "state/run_state.hpp"

namespace proctor {

/// Folds one host's records into results. A host is always in one step: a test or a phase.
class Timeline {
 public:
  /// `streams` are standard output, then error, as far as they are captured.
  Timeline(RunState& run, int host, std::span<CapturedStream> streams, bool has_framework_console);

  void apply(const journal::Record& record);
  /// Adds the result of a test that ended long enough ago for its verdict to be settled.
  void settle(TimePoint ended_before);

  /// Listed tests go here instead of to the observers.
  void collect_listed_tests(std::vector<Test>& tests) { listed_ = &tests; }

  [[nodiscard]] bool is_in_test() const { return in_test_; }
  /// The uid of the running test or phase.
  [[nodiscard]] std::string activity() const;
  [[nodiscard]] Evidence& evidence() { return step_.edit_evidence(); }
  [[nodiscard]] bool has_failures() const { return has_failures_ || !failures_.empty(); }
  [[nodiscard]] bool step_has_failures() const { return !failures_.empty(); }
  [[nodiscard]] bool step_has_output() const;
  [[nodiscard]] std::optional<int> framework_exit_code() const { return framework_exit_code_; }
  [[nodiscard]] std::optional<int> announced_exit_code() const { return announced_exit_code_; }

  /// For a host that ended well.
  void end();
  /// For a host that did not: returns the running step, with all that it left, for the caller to
  /// explain and add.
  [[nodiscard]] Result interrupt(Outcome outcome);

 private:
  void on(const journal::SourceChanged& record);
  void on(const journal::TraitGiven& record);
  void on(const journal::TestListed& record);
  void on(const journal::TestsPlanned& record);
  void on(const journal::ReportPlanned& record);
  void on(const journal::PhaseEntered& record);
  void on(const journal::TestStarted& record);
  void on(const journal::Failed& record);
  void on(const journal::Skipped& record);
  void on(const journal::PropertyRecorded& record);
  void on(const journal::GroupPropertyRecorded& record);
  void on(const journal::FileAttached& record);
  void on(const journal::TestEnded& record);
  void on(const journal::Refused& record);
  void on(const journal::RunEnded& record);
  void on(const journal::Exiting& record);

  void describe_test(Test& test, std::string_view name, int line);
  TimePoint reach(const journal::Mark& mark);
  void leave_step(TimePoint time);
  [[nodiscard]] Result take_step(Outcome outcome, TimePoint time);
  void enter_phase(std::string_view suite, std::string_view name, TimePoint time);
  void add_ended_test();

  RunState* run_;
  int host_;
  std::span<CapturedStream> streams_;
  bool has_framework_console_;
  std::vector<Test>* listed_ = nullptr;

  std::string_view suite_;
  std::string_view file_;
  std::vector<Property> traits_;
  Test listed_test_;

  Result step_;
  FailureList failures_;
  bool in_test_ = false;
  std::string_view phase_suite_;
  std::string_view phase_name_;
  /// Listeners that run after ours can still fail a test that has ended.
  std::optional<Result> ended_test_;
  FailureList late_failures_;

  bool has_failures_ = false;
  std::optional<int> framework_exit_code_;
  std::optional<int> announced_exit_code_;
};

}  // namespace proctor
