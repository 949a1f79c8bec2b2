#pragma once

#include <array>
#include <functional>
#include <optional>
#include <proctor/result.hpp>
#include <span>
#include <string>
#include <vector>

#include "controller/captured_stream.hpp"
#include "controller/failure_list.hpp"
#include "journal/ledger_records.hpp"
#include "journal/records.hpp"
#include "state/run_state.hpp"

namespace proctor {

/// Folds one host's records into results. A host is always in one step: a test or a phase.
class Timeline {
 public:
  /// Where what happens goes. An empty `finished` stands for the run.
  struct Hooks {
    std::function<void(const Test&, Offer)> offered{};
    std::function<void(const Test&)> started{};
    std::function<void(Result)> finished{};
    std::function<void(Result)> phase_passed{};
  };
  struct Plan {
    int host = 0;
    bool has_framework_console = false;
    bool fails_on_sanitizer_report = false;
    Hooks hooks{};
  };
  /// `streams` are standard output, then error, as far as they are captured.
  Timeline(RunState& run, std::span<CapturedStream> streams, Plan plan);

  void apply(const journal::Record& record);
  /// Adds the result of a test that ended long enough ago for its verdict to be settled.
  void settle(TimePoint ended_before);

  /// Set while the host waits for an assignment.
  [[nodiscard]] const std::optional<journal::WorkWanted>& request() const { return request_; }
  /// Ends the wait. With `one_test_per_process`, what goes wrong at a process's exit is its test's.
  void resume(bool one_test_per_process);

  /// Changes with each test and phase.
  [[nodiscard]] std::uint64_t step_number() const { return step_number_; }
  [[nodiscard]] TimePoint step_start() const { return step_.start; }
  [[nodiscard]] bool is_starting() const { return step_number_ == 1; }
  [[nodiscard]] bool has_planned() const { return has_planned_; }
  /// The host adds to its plan as it goes, as when it repeats for ever.
  [[nodiscard]] bool is_open_ended() const { return is_open_ended_; }
  /// The uid of the test or phase in which process `pid` began; empty if unknown.
  [[nodiscard]] std::string origin_of(int pid) const;
  [[nodiscard]] bool is_in_test() const { return in_test_; }
  /// The uid of the running test or phase.
  [[nodiscard]] std::string activity() const;
  [[nodiscard]] Evidence& evidence() { return step_.edit_evidence(); }
  [[nodiscard]] bool has_failures() const { return has_failures_ || !failures_.empty(); }
  [[nodiscard]] bool step_has_failures() const { return !failures_.empty(); }
  [[nodiscard]] bool step_has_output() const;
  /// Adds what has been printed by the steps that have no result yet.
  void add_output_so_far(std::vector<journal::StepOutput>& steps) const;
  [[nodiscard]] std::optional<int> framework_exit_code() const { return framework_exit_code_; }
  [[nodiscard]] std::optional<int> announced_exit_code() const { return announced_exit_code_; }

  /// For a process that ended well.
  void end();
  /// For a host that did not: returns the running step, with all that it left, for the caller to
  /// explain and add.
  [[nodiscard]] Result interrupt(Outcome outcome);
  /// Returns the test that had the process to itself, failed by `phase`; or else `phase`.
  [[nodiscard]] Result charge_to_lone_test(Result phase);
  void add(Result result);
  /// For a host that goes on after its forked copy has been judged.
  void await_next_copy();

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
  void on(const journal::TestOffered& record);
  void on(const journal::WorkWanted& record);
  void on(const journal::CopyEnded& record);
  void on(const journal::Informed& record);

  void describe_test(Test& test, std::string_view name, int line);
  TimePoint reach(const journal::Mark& mark);
  void leave_step(TimePoint time);
  [[nodiscard]] Result take_step(Outcome outcome, TimePoint time);
  void enter_phase(std::string_view suite, std::string_view name, TimePoint time);
  void add_ended_test();
  void add_ended_test_unless_lone();
  void take_sanitizer_reports();

  RunState* run_;
  std::span<CapturedStream> streams_;
  Plan plan_;
  std::optional<journal::WorkWanted> request_;
  bool has_one_test_per_process_ = false;
  bool has_planned_ = false;
  bool is_open_ended_ = false;
  std::uint64_t step_number_ = 0;
  /// For each step in which processes began on this machine: the last of their ids, and its uid.
  std::vector<std::pair<int, std::string>> births_;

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
