#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <set>

#include "controller/fleet.hpp"
#include "schedule/work_queue.hpp"

namespace proctor {

[[nodiscard]] constexpr bool has_lost_process(Outcome outcome) {
  return outcome == Outcome::errored || outcome == Outcome::timed_out;
}

/// Runs a selection of tests by handing them to hosts, and replaces the hosts that end.
class Pass {
 public:
  struct Plan {
    Orders orders;
    int hosts = 1;
    bool goes_on_after_crash = true;
    /// The limits on failures apply.
    bool is_first_attempt = true;
    journal::Purpose purpose{};
    bool adds_to_plan = true;
    bool follows_failure = false;          ///< It goes on with a run in which a test has failed.
    bool is_arranged = false;              ///< The policies choose and order its tests.
    std::optional<Isolation> isolation{};  ///< Overrides the settings.
    std::optional<std::size_t> rounds{};   ///< Overrides the framework's flag.
    std::optional<Duration> time{};        ///< No round starts after this.
    /// Corrects how often a test is to run.
    std::function<std::size_t(const std::string& uid, std::size_t rounds)> runs_of{};
    std::function<void(const Test&)> offered{};
    std::function<void(Result)> take{};
    std::function<void(Result)> phase_passed{};
  };
  Pass(Controller& controller, Fleet& fleet, Plan plan);

  /// Also returns, at once, in a forked first host.
  void run();
  /// Whether the framework's flags ask to skip what follows a failure.
  [[nodiscard]] bool was_asked_to_fail_fast() const { return was_asked_to_fail_fast_; }

 private:
  using Clock = std::chrono::steady_clock;
  struct Worker {
    int slot = 0;
    RunningHost* host = nullptr;
    bool offers = false;
    bool is_fresh = true;
    bool is_spent = false;  ///< Its own process was some test's fresh one.
    bool is_dismissed = false;
    std::size_t appetite = 1;
    std::optional<Batch> batch{};
    std::size_t started = 0;  ///< Of `batch`.
    Clock::time_point assigned{};
    Clock::time_point first_start{};
    /// The suite, if any, of the phase in which one of its processes has just died.
    std::optional<std::string_view> died_in{};

    [[nodiscard]] bool is_waiting() const {
      return !host->has_ended && host->monitor->timeline().request().has_value();
    }
    [[nodiscard]] std::size_t unstarted() const {
      return batch ? batch->tests.size() - started : 0;
    }
  };

  void start_worker();
  void start_workers_ahead();
  void start_workers();
  void collect(Worker& worker);
  void end_batch(Worker& worker);
  /// `held_up` is the first test of a batch of which none started.
  void count_strike(Worker& worker, std::optional<std::uint32_t> held_up);
  void employ(Worker& worker);
  void assign(Worker& worker, Batch batch);
  void dismiss(Worker& worker);
  [[nodiscard]] std::optional<Batch> take_work(const Worker& worker);
  [[nodiscard]] std::size_t stealable(const Worker& victim) const;
  bool steal_for(const Worker& thief);
  void stop_if_told();

  // pass_results.cpp
  void on_offered(const Test& test, Offer offer);
  void on_started(Worker& worker, const Test& test);
  void on_finished(Worker& worker, Result result);
  void begin_rounds(const journal::WorkWanted& terms);
  [[nodiscard]] std::vector<Placing> arrange();
  bool queue_next_round();
  void skip_the_rest();
  void skip(const std::vector<std::uint32_t>& tests, std::string_view reason);

  Controller* controller_;
  Fleet* fleet_;
  Plan plan_;
  Isolation usual_isolation_;
  WorkQueue queue_;
  std::list<Worker> workers_;
  Clock::time_point started_ = Clock::now();

  bool knows_tests_ = false;
  std::vector<std::size_t> runs_;  ///< For each known test.
  std::vector<std::uint32_t> order_;
  std::size_t round_ = 0;
  std::size_t most_runs_ = 0;
  bool was_asked_to_fail_fast_ = false;
  bool has_failed_fast_ = false;
  bool is_stopping_ = false;

  int strikes_ = 0;
  std::string last_death_;
  std::map<std::string_view, int> suite_strikes_;
  std::map<std::pair<std::string, Outcome>, std::set<std::string>> phase_failures_;
};

}  // namespace proctor
