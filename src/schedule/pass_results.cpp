// What a pass learns from its hosts: which tests there are, and how each went.

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "schedule/arrangement.hpp"
#include "schedule/pass.hpp"

namespace proctor {
namespace {

constexpr std::size_t for_ever = std::numeric_limits<std::size_t>::max();

}  // namespace

void Pass::on_offered(const Test& test, Offer offer) {
  if (knows_tests_) return;
  if (plan_.offered) plan_.offered(test);
  TestRule rule = controller_->settings().rule_for(test.uid);
  const Isolation isolation = plan_.isolation.value_or(rule.isolation.value_or(usual_isolation_));
  Demands demands;
  if (!offer.is_disabled) {
    demands.isolation = isolation;
    // One host keeps the framework's order only if all its tests are alike.
    if (plan_.hosts > 1) {
      demands.locks = std::move(rule.locks).value_or(std::vector<std::string>{});
      demands.is_exclusive = rule.exclusive.value_or(false);
    }
  }
  queue_.know({test.uid, test.suite, offer}, demands);
}

void Pass::begin_rounds(const journal::WorkWanted& terms) {
  knows_tests_ = true;
  was_asked_to_fail_fast_ = terms.stops_at_failure;
  has_failed_fast_ = was_asked_to_fail_fast_ && plan_.follows_failure;
  const std::size_t rounds =
      plan_.rounds.value_or(terms.rounds < 0 ? for_ever : static_cast<std::size_t>(terms.rounds));
  runs_.reserve(queue_.tests().size());
  const std::vector<Placing> placings = arrange();
  for (const QueuedTest& test : queue_.tests()) {
    std::size_t runs = test.offer.is_disabled ? std::min<std::size_t>(rounds, 1) : rounds;
    if (placings[runs_.size()].is_left_out) runs = 0;
    runs_.push_back(plan_.runs_of && runs != for_ever ? plan_.runs_of(test.uid, runs) : runs);
    most_runs_ = std::max(most_runs_, runs_.back());
    if (plan_.adds_to_plan && runs != for_ever) controller_->run().plan(runs_.back());
  }
  queue_next_round();
}

std::vector<Placing> Pass::arrange() {
  std::vector<Placing> placings(queue_.tests().size());
  RunState& run = controller_->run();
  if (!plan_.is_arranged || run.policies().empty()) {
    order_.resize(placings.size());
    std::iota(order_.begin(), order_.end(), 0);
    return placings;
  }
  std::vector<std::string_view> uids;
  uids.reserve(placings.size());
  for (const QueuedTest& test : queue_.tests()) uids.emplace_back(test.uid);
  for (Policy* policy : run.policies()) policy->arrange(run, uids, placings);
  order_ = starting_order(queue_, placings, plan_.hosts > 1);
  for (std::uint32_t turn = 0; const std::uint32_t test : order_) {
    queue_.place(test, turn++, placings.at(test).expected);
  }
  return placings;
}

bool Pass::queue_next_round() {
  const bool is_late = round_ > 0 && plan_.time && Clock::now() - started_ >= *plan_.time;
  if (round_ >= most_runs_ || is_late) return false;
  for (const std::uint32_t test : order_) {
    if (runs_[test] > round_) queue_.push(test);
    if (runs_[test] == for_ever && plan_.adds_to_plan) controller_->run().plan(1);
  }
  ++round_;
  return true;
}

void Pass::on_started(Worker& worker, const Test& test) {
  if (worker.unstarted() == 0 || !worker.batch ||
      queue_.tests()[worker.batch->tests[worker.started]].uid != test.uid) {
    throw std::runtime_error{"a host started " + test.uid +
                             ", which it was not given. Every start of the program must register "
                             "the same tests in the same order."};
  }
  if (worker.started++ == 0) worker.first_start = Clock::now();
  strikes_ = 0;
}

void Pass::on_finished(Worker& worker, Result result) {
  const Test& test = result.test;
  if (!test.is_phase) {
    has_failed_fast_ = has_failed_fast_ || (was_asked_to_fail_fast_ && plan_.is_first_attempt &&
                                            is_failure(result.outcome));
    return plan_.take(std::move(result));
  }
  const std::string text = describe(result.evidence().failures);
  if (has_lost_process(result.outcome)) {
    worker.died_in = test.is_outside_suites ? std::string_view{} : test.suite;
    last_death_ = text.substr(0, text.find('\n'));
  }
  // Every host and every isolated test goes through the same phases.
  constexpr std::size_t most_for_one_phase = 3;
  auto& seen = phase_failures_[{test.uid, result.outcome}];
  if (seen.size() < most_for_one_phase && seen.insert(text).second) plan_.take(std::move(result));
}

void Pass::skip_the_rest() {
  do {
    skip(queue_.withdraw([](std::uint32_t /*test*/) { return true; }), after_failure_reason);
  } while (most_runs_ != for_ever && queue_next_round());
}

void Pass::skip(const std::vector<std::uint32_t>& tests, std::string_view reason) {
  for (const std::uint32_t number : tests) {
    const QueuedTest& test = queue_.tests()[number];
    Result result;
    result.test = {.executable = &controller_->run().facts().executables.front(),
                   .uid = test.uid,
                   .suite = test.suite,
                   .name = test.uid.substr(test.suite.empty() ? 0 : test.suite.size() + 1)};
    result.outcome = Outcome::skipped;
    result.start = current_time();
    result.edit_evidence().skip_reason = reason;
    plan_.take(std::move(result));
  }
}

}  // namespace proctor
