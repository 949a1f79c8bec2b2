#include "schedule/supervisor.hpp"

#include <algorithm>

#include "os/system.hpp"
#include "settings/core_options.hpp"

namespace proctor {
namespace {

bool isolates(const Settings& settings) {
  return settings.text(options::isolation) != "none" ||
         std::ranges::any_of(settings.test_rules(), [](const TestRule& rule) {
           return rule.isolation.value_or(Isolation::none) != Isolation::none;
         });
}

int host_count(const Settings& settings) {
  const auto count = settings.integer(options::parallel);
  return static_cast<int>(
      count ? *count : std::min<std::int64_t>(os::usable_processors(), options::parallel.maximum));
}

}  // namespace

std::optional<ForkedHost> Supervisor::supervise(bool may_fork) {
  try {
    if (Driver* const driver = controller_->plugins().driver()) {
      driver->drive(*this);
    } else {
      if (may_fork) fleet_.allow_fork();
      run_selection(controller_->orders());
      if (fleet_.is_copy()) return fleet_.take_forked();
      retry_failures(0);
    }
  } catch (const std::exception& error) {
    fleet_.abandon();
    controller_->run().troubles().aborted = true;
    controller_->run().mark_incomplete(std::string{"Proctor could not go on: "} + error.what());
  }
  static_cast<void>(fleet_.is_cancelled());
  return std::nullopt;
}

bool Supervisor::hands_out_tests() const {
  return controller_->settings().has(options::parallel) || isolates(controller_->settings());
}

bool Supervisor::goes_on_after_crash() const {
  const Settings& settings = controller_->settings();
  if (settings.has(options::on_crash)) return settings.text(options::on_crash) == "continue";
  return hands_out_tests() || controller_->run().may_retry();
}

bool Supervisor::may_go_on() {
  const RunState& run = controller_->run();
  const auto maximum = controller_->settings().integer(options::maximum_failed_tests);
  return !fleet_.is_cancelled() && run.facts().incomplete.empty() &&
         run.troubles().refusal.empty() &&
         (!maximum || static_cast<std::int64_t>(run.failed_tests()) < *maximum);
}

Orders Supervisor::orders_for(std::vector<std::string> uids) const {
  Orders orders = controller_->orders();
  orders.selects_by_uid = true;
  orders.uids = std::move(uids);
  return orders;
}

Pass::Plan Supervisor::usual_plan(Orders orders) const {
  orders.may_isolate = isolates(controller_->settings());
  return {
      .orders = std::move(orders),
      .hosts = host_count(controller_->settings()),
      .goes_on_after_crash = goes_on_after_crash(),
      .take = [&run = controller_->run()](Result result) { run.add_result(std::move(result)); }};
}

void Supervisor::run_selection(Orders orders) {
  const bool schedules =
      (hands_out_tests() || controller_->run().must_arrange()) && !orders.lists_only;
  const std::string_view flag = controller_->loaded().request.one_host_flag;
  if (schedules && !flag.empty()) {
    controller_->run().add_note(
        Severity::warning, std::string{flag} +
                               " needs all tests in one process and in the framework's order, so "
                               "the settings for parallel hosts, isolation and order are ignored.");
  }
  if (schedules && flag.empty()) {
    Pass::Plan plan = usual_plan(std::move(orders));
    plan.is_arranged = true;
    Pass{*controller_, fleet_, std::move(plan)}.run();
  } else {
    run_in_own_loop(std::move(orders));
  }
}

void Supervisor::run_in_own_loop(Orders orders) {
  if (fleet_.is_cancelled()) return;
  const bool goes_on = goes_on_after_crash() && !orders.lists_only;
  const bool may_be_replaced = goes_on || fleet_.has_time_limits();
  std::optional<Orders> same_orders;
  // Hashes, because a run may hold millions of tests and seldom needs this.
  std::vector<std::size_t> started;
  Fleet::Launch launch{.orders = std::move(orders), .death_ends_run = !goes_on};
  if (may_be_replaced) {
    same_orders = launch.orders;
    launch.hooks.started = [&](const Test& test) {
      started.push_back(std::hash<std::string>{}(test.uid));
    };
  }
  RunningHost* const host = fleet_.start(std::move(launch));
  if (host == nullptr) return;
  while (!host->has_ended) fleet_.turn();
  const bool has_planned = host->monitor->timeline().has_planned();
  const bool is_open_ended = host->monitor->timeline().is_open_ended();
  const bool has_finished = host->monitor->timeline().framework_exit_code().has_value();
  fleet_.release(*host);

  const bool has_tests_left =
      !has_planned || is_open_ended || controller_->run().facts().counts.not_run() > 0;
  if (has_finished || !has_tests_left || !same_orders || same_orders->lists_only || !may_go_on()) {
    return;
  }
  std::ranges::sort(started);
  Pass::Plan rest = usual_plan(std::move(*same_orders));
  rest.adds_to_plan = !has_planned;
  rest.follows_failure = controller_->run().failed_tests() > 0;
  rest.runs_of = [&](const std::string& uid, std::size_t rounds) {
    // Clang 14 cannot compile the `subrange` that the range algorithm returns.
    const auto [first, last] =
        std::equal_range(started.begin(), started.end(), std::hash<std::string>{}(uid));
    return rounds - std::min(rounds, static_cast<std::size_t>(last - first));
  };
  Pass{*controller_, fleet_, std::move(rest)}.run();
}

void Supervisor::retry_failures(std::size_t first) {
  RunState& run = controller_->run();
  unchecked_.clear();
  for (Policy* policy : run.policies()) {
    for (int attempts = 1; policy->may_retry() && can_retry_ && may_go_on(); ++attempts) {
      const Retry wanted = policy->retry(run, attempts);
      if (wanted.results.empty()) break;
      const auto due = std::chrono::steady_clock::now() + wanted.delay;
      while (std::chrono::steady_clock::now() < due && !fleet_.is_cancelled()) fleet_.turn();
      retry(wanted, first);
    }
  }
}

void Supervisor::retry(const Retry& wanted, std::size_t first) {
  RetryRound round{controller_->run(), first, wanted.results};
  const std::vector<std::size_t> tests_of_phases = round.tests_of_phases();
  unchecked_.merge(round.tests_of_lost_processes(controller_->settings()));
  Pass::Plan together = usual_plan(controller_->orders());
  together.is_first_attempt = false;
  Pass::Plan apart = together;
  apart.orders.may_isolate = true;
  apart.isolation = Isolation::test;
  run_again(round, round.failed_tests(), std::move(apart));
  run_again(round, tests_of_phases, together);
  round.clear_phases();

  // The failure that made the framework skip the rest is gone, and a green run must not lack them.
  const auto was_held_back = [](const Result& result) {
    const std::string& reason = result.evidence().skip_reason;
    return reason == after_failure_reason || reason.starts_with(dependency_reason);
  };
  if (is_green() && (fails_fast_ || std::ranges::any_of(run().facts().results, was_held_back))) {
    run_again(round, round.skipped_tests(), usual_plan(controller_->orders()));
  }

  // Nor may it lack a tear-down or a check for leaks.
  const bool may_be_excused = run().needs(Need::own_exit_code);
  if (unchecked_.empty() || !(is_green() || may_be_excused)) return;
  run().add_note(Severity::information,
                 "Running " + std::to_string(unchecked_.size()) +
                     (unchecked_.size() == 1 ? " test" : " tests") +
                     " again whose process was lost before its tear-downs and checks at exit.");
  run_again(round, {unchecked_.begin(), unchecked_.end()}, std::move(together));
  if (std::ranges::none_of(run().facts().results, has_lost_process, &Result::outcome)) {
    unchecked_.clear();
  }
}

bool Supervisor::is_green() const {
  const Counts& counts = controller_->run().facts().counts;
  return counts.failed == counts.excused;
}

void Supervisor::run_again(RetryRound& round, const std::vector<std::size_t>& places,
                           Pass::Plan plan) {
  if (places.empty() || !can_retry_ || !may_go_on()) return;
  round.direct(plan, places);
  Pass pass{*controller_, fleet_, std::move(plan)};
  pass.run();
  fails_fast_ = fails_fast_ || pass.was_asked_to_fail_fast();
  // A test's name may differ from one process to the next. That must not cost the run its results.
  RunState& run = controller_->run();
  const std::string refusal = std::exchange(run.troubles().refusal, {});
  if (refusal.empty()) return;
  can_retry_ = false;
  run.add_note(Severity::warning, "A new process refused the retry: " + refusal);
  if (is_green()) run.mark_incomplete("Tests that had to run again could not be run.");
}

std::vector<Test> Supervisor::list() {
  std::vector<Test> tests;
  Pass::Plan plan = usual_plan(controller_->orders());
  plan.goes_on_after_crash = false;
  plan.purpose = journal::Purpose::trials;
  plan.rounds = 0;
  plan.offered = [&](const Test& test) { tests.push_back(test); };
  Pass{*controller_, fleet_, std::move(plan)}.run();
  return tests;
}

void Supervisor::execute(const std::vector<std::string>& uids) {
  const std::size_t first = run().facts().results.size();
  run_selection(orders_for(uids));
  retry_failures(first);
}

void Supervisor::try_out(const Trial& trial, const std::function<void(Result)>& take) {
  Pass::Plan plan = usual_plan(orders_for(trial.uids));
  plan.goes_on_after_crash = true;
  plan.is_first_attempt = plan.adds_to_plan = false;
  plan.purpose = journal::Purpose::trials;
  plan.rounds = trial.rounds;
  plan.time = trial.time;
  plan.take = [&](Result result) {
    controller_->run().emit(ResultSetAside{result});
    take(std::move(result));
  };
  if (trial.in_one_host) {
    plan.hosts = 1;
    plan.isolation = Isolation::none;
  }
  Pass{*controller_, fleet_, std::move(plan)}.run();
}

void Supervisor::refuse(std::string message) {
  controller_->run().troubles().refusal = std::move(message);
}

void Supervisor::add(Result result) {
  if (!result.test.is_phase) controller_->run().plan(1);
  controller_->run().add_result(std::move(result));
}

}  // namespace proctor
