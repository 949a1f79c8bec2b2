#include "schedule/pass.hpp"

#include <algorithm>

#include "os/system.hpp"
#include "schedule/nesting.hpp"
#include "settings/core_options.hpp"
#include "settings/values.hpp"

namespace proctor {
namespace {

using namespace std::chrono_literals;

constexpr int most_strikes = 3;
constexpr int most_suite_strikes = 2;

}  // namespace

Pass::Pass(Controller& controller, Fleet& fleet, Plan plan)
    : controller_{&controller},
      fleet_{&fleet},
      plan_{std::move(plan)},
      usual_isolation_{parse_isolation(controller.settings().text(options::isolation))} {
  if (!plan_.is_first_attempt) plan_.orders.maximum_failures = 0;
}

void Pass::run() {
  if (fleet_->is_cancelled()) return;
  start_worker();
  while (!workers_.empty() && !fleet_->is_copy()) {
    fleet_->turn();
    for (Worker& worker : workers_) collect(worker);
    workers_.remove_if([](const Worker& worker) { return worker.host == nullptr; });
    stop_if_told();
    for (Worker& worker : workers_) {
      if (worker.is_waiting()) employ(worker);
    }
    start_workers();
  }
  if (has_failed_fast_) skip_the_rest();
}

void Pass::start_worker() {
  int slot = 0;
  while (std::ranges::count(workers_, slot, &Worker::slot) > 0) ++slot;
  const bool offers = !knows_tests_ && std::ranges::none_of(workers_, &Worker::offers);
  Worker& worker = workers_.emplace_back(Worker{.slot = slot, .offers = offers});
  Fleet::Launch launch{
      .orders = plan_.orders,
      .hooks = {
          .offered = [this](const Test& test, Offer offer) { on_offered(test, offer); },
          .started = [this, &worker](const Test& test) { on_started(worker, test); },
          .finished = [this, &worker](Result ended) { on_finished(worker, std::move(ended)); },
          .phase_passed = plan_.phase_passed},
      .death_ends_run = !plan_.goes_on_after_crash,
      .slot = slot,
      .purpose = plan_.purpose};
  launch.orders.offers_tests = worker.offers;
  worker.host = fleet_->start(std::move(launch));
}

// A program that is slow to start would otherwise spend that time twice, one after the other.
void Pass::start_workers_ahead() {
  if (Clock::now() - started_ < 250ms || strikes_ > 0 || plan_.rounds == 0) return;
  auto wanted =
      static_cast<std::size_t>(std::min<std::int64_t>(plan_.hosts, os::usable_processors()));
  if (plan_.orders.selects_by_uid) wanted = std::min(wanted, plan_.orders.uids.size());
  while (workers_.size() < wanted) start_worker();
}

void Pass::start_workers() {
  if (is_stopping_) return;
  if (!knows_tests_) {
    if (std::ranges::none_of(workers_, &Worker::offers)) start_worker();
    return start_workers_ahead();
  }
  if (queue_.size() == 0 && workers_.size() < static_cast<std::size_t>(plan_.hosts)) {
    queue_next_round();
  }
  std::size_t work = queue_.size();
  std::size_t unemployed = 0;
  for (const Worker& worker : workers_) {
    work += stealable(worker);
    if (!worker.batch && !worker.is_dismissed) ++unemployed;
  }
  for (; unemployed < work && workers_.size() < static_cast<std::size_t>(plan_.hosts) &&
         !queue_.is_held_exclusively();
       ++unemployed) {
    start_worker();
  }
}

void Pass::collect(Worker& worker) {
  if (worker.host->has_ended) {
    if (!worker.is_dismissed && !worker.died_in && worker.started == 0) {
      worker.died_in = std::string_view{};
    }
    end_batch(worker);
    if (worker.offers && !knows_tests_) {
      queue_ = {};
      runs_.clear();
    }
    fleet_->release(*std::exchange(worker.host, nullptr));
  } else if (worker.is_waiting()) {
    if (!knows_tests_ && worker.offers) begin_rounds(*worker.host->monitor->timeline().request());
    // A spent host holds its locks until it has torn its environments down.
    if (!worker.is_spent) end_batch(worker);
  }
}

void Pass::end_batch(Worker& worker) {
  std::optional<std::uint32_t> held_up;
  if (worker.batch) {
    if (worker.started == 0) held_up = worker.batch->tests.front();
    const auto took = Clock::now() - worker.assigned;
    // Large enough that asking costs little; small enough that the order of the queue holds.
    constexpr std::size_t largest_batch = 4096;
    if (took < 4ms) worker.appetite = std::min(worker.appetite * 4, largest_batch);
    if (took > 40ms) worker.appetite = std::max<std::size_t>(worker.appetite / 4, 1);
    queue_.put_back(*worker.batch, worker.started);
    queue_.release(*worker.batch);
  }
  // An isolated copy can give up before its test without dying, and so would the next.
  if (worker.died_in || held_up) count_strike(worker, held_up);
  worker.batch.reset();
  worker.died_in.reset();
  worker.started = 0;
}

void Pass::count_strike(Worker& worker, std::optional<std::uint32_t> held_up) {
  const std::string_view suite = worker.died_in.value_or("");
  if (suite.empty()) {
    if (worker.started == 0 && !worker.is_dismissed) ++strikes_;
    return;
  }
  const auto is_in_suite = [&](std::uint32_t test) {
    return is_within(queue_.tests()[test].suite, suite);
  };
  const bool has_passed_set_up =
      worker.batch && worker.started > 0 && is_in_suite(worker.batch->tests.back());
  if (has_passed_set_up || ++suite_strikes_[suite] < most_suite_strikes) return;
  skip(queue_.withdraw(is_in_suite), "The suite's set-up kept ending its process.");
  // A test of another suite gets there through a test that it depends on.
  skip(queue_.withdraw([&](std::uint32_t test) { return test == held_up; }),
       "The set-up of a suite that it needs kept ending its process.");
}

void Pass::stop_if_told() {
  if (is_stopping_) return;
  RunState& run = controller_->run();
  if (strikes_ >= most_strikes) {
    run.mark_incomplete(std::to_string(strikes_) +
                        " hosts in a row ended before they ran a test. " + last_death_);
  }
  const std::int64_t maximum = plan_.orders.maximum_failures;
  is_stopping_ = has_failed_fast_ || !run.facts().incomplete.empty() ||
                 !run.troubles().refusal.empty() ||
                 (maximum > 0 && static_cast<std::int64_t>(run.failed_tests()) >= maximum);
  if (!is_stopping_) return;
  for (Worker& worker : workers_) {
    if (worker.batch) worker.host->monitor->allow(0);
  }
}

void Pass::employ(Worker& worker) {
  if (is_stopping_ || worker.is_spent) return dismiss(worker);
  if (!knows_tests_) return;
  auto batch = take_work(worker);
  if (!batch && queue_.size() == 0 && (queue_next_round() || steal_for(worker))) {
    batch = take_work(worker);
  }
  if (batch) return assign(worker, std::move(*batch));

  const bool is_in_the_way = !worker.is_fresh && queue_.wants_fresh_host();
  const bool may_be_needed = queue_.size() > 0 || std::ranges::any_of(workers_, &Worker::unstarted);
  if (!queue_.is_held_exclusively() && (is_in_the_way || !may_be_needed)) dismiss(worker);
}

std::optional<Batch> Pass::take_work(const Worker& worker) {
  const auto& request = worker.host->monitor->timeline().request();
  return queue_.take({.is_fresh = worker.is_fresh,
                      .can_fork = request && request->can_fork,
                      .is_alone = std::ranges::all_of(workers_, &Worker::is_waiting),
                      .appetite = worker.appetite});
}

void Pass::assign(Worker& worker, Batch batch) {
  HostMonitor& monitor = *worker.host->monitor;
  const Isolation isolation = queue_.demands_of(batch).isolation;
  const auto& request = monitor.timeline().request();
  Work work{.tests = batch.tests};
  if (isolation != Isolation::none && request && request->can_fork) {
    work.fork = isolation == Isolation::test ? Work::Fork::for_each_test : Work::Fork::once;
  } else {
    worker.is_fresh = false;
    worker.is_spent = isolation != Isolation::none;
  }
  monitor.allow(static_cast<std::uint32_t>(batch.tests.size()));
  monitor.timeline().resume(isolation == Isolation::test);
  worker.batch = std::move(batch);
  worker.assigned = Clock::now();
  worker.host->desk->hand_over(work);
}

void Pass::dismiss(Worker& worker) {
  worker.is_dismissed = true;
  worker.host->monitor->timeline().resume(false);
  worker.host->desk->hand_over({});
}

std::size_t Pass::stealable(const Worker& victim) const {
  if (!victim.batch || victim.started == 0 || victim.is_spent) return 0;
  const Demands& demands = queue_.demands_of(*victim.batch);
  const auto now = Clock::now();
  if (demands.constrains_others() || demands.isolation == Isolation::suite ||
      now - victim.assigned < 10ms) {
    return 0;
  }
  const std::size_t half = (victim.unstarted() + 1) / 2;
  if (queue_.tests()[victim.batch->tests.back()].offer.shares_fixture) {
    // Another host would have to set the suite up again.
    const auto set_up = std::max<Duration>(victim.first_start - victim.assigned, 25ms);
    if ((now - victim.first_start) * half / victim.started < 2 * set_up) return 0;
  }
  return half;
}

bool Pass::steal_for(const Worker& thief) {
  const auto share = [&](const Worker& worker) {
    const bool is_isolated =
        worker.batch && queue_.demands_of(*worker.batch).isolation != Isolation::none;
    return is_isolated && !thief.is_fresh ? 0 : stealable(worker);
  };
  Worker& victim = *std::ranges::max_element(workers_, {}, share);
  const std::size_t count = share(victim);
  if (count == 0 || !victim.batch) return false;
  const std::size_t size = victim.batch->tests.size();
  const std::size_t claimed = victim.host->monitor->allow(static_cast<std::uint32_t>(size - count));
  queue_.put_back(*victim.batch, std::clamp(claimed, size - count, size));
  return queue_.size() > 0;
}

}  // namespace proctor
