#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "schedule/pass.hpp"
#include "state/run_state.hpp"

namespace proctor {

/// One more attempt at some failed results: which tests it takes, and what becomes of each outcome.
/// Places are those in `RunFacts::results`; results before `first` are left alone.
class RetryRound {
 public:
  RetryRound(RunState& run, std::size_t first, const std::vector<std::size_t>& wanted);

  [[nodiscard]] const std::vector<std::size_t>& failed_tests() const { return failed_tests_; }
  /// The other tests that the failed phases served. A set-up may have kept them from running, and
  /// a tear-down may fail only after all of them.
  [[nodiscard]] std::vector<std::size_t> tests_of_phases() const;
  [[nodiscard]] std::vector<std::size_t> skipped_tests() const;
  /// The other tests that passed in the processes which these failures ended. No tear-down and no
  /// check for leaks has seen what they left.
  [[nodiscard]] std::set<std::size_t> tests_of_lost_processes(const Settings& settings) const;

  /// Makes `plan` run the tests at `places`, for this round.
  void direct(Pass::Plan& plan, const std::vector<std::size_t>& places);
  /// Clears each failed phase that the round has gone through well.
  void clear_phases();

 private:
  [[nodiscard]] const Result& at(std::size_t place) const { return run_->facts().results[place]; }
  [[nodiscard]] std::vector<std::size_t> places_where(
      const std::function<bool(const Result&)>& holds) const;
  void take_test(Result result);
  void take_phase(Result result);
  [[nodiscard]] bool has_proved(const Test& phase) const;

  RunState* run_;
  std::size_t first_;
  std::vector<std::size_t> failed_tests_;
  std::vector<std::size_t> failed_phases_;
  /// A repeated test has several places.
  std::unordered_map<std::string, std::deque<std::size_t>> awaited_;
  std::map<std::string, Result> passed_phases_;
  std::set<std::string> phases_failed_again_;
  std::set<std::string_view> suites_that_ran_;
  std::set<std::string_view> suites_cut_short_;
};

}  // namespace proctor
