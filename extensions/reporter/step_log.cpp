#include "step_log.hpp"

#include <utility>

#include "wording.hpp"

namespace proctor::reporter {

void StepLog::on(const Event& event, Run& run) {
  if (std::holds_alternative<RunStarted>(event)) {
    for (const Need need : {Need::results, Need::output, Need::crash_stack, Need::inert_console}) {
      run.require(need);
    }
    // Later it could split a line of the framework's.
    if (dialect_ == Dialect::framework) open_group(run);
  } else if (std::holds_alternative<TestStarted>(event)) {
    // No sooner, or it would hide why a run does not start.
    open_group(run);
  } else if (std::holds_alternative<RunFinishing>(event) && group_ && is_open_) {
    // The verdict and the annotations stay in sight.
    run.print("\n" + std::string{group_->closing} + "\n");
  }
}

void StepLog::open_group(Run& run) {
  if (!group_ || std::exchange(is_open_, true)) return;
  run.print(group_->opening("Tests: " + subject_of(run.facts())) + "\n");
}

void SlowWatch::on(const Event& event, Run& run) {
  if (const auto* started = std::get_if<TestStarted>(&event)) {
    by_host_[started->host] = {started->test, started->start, std::nullopt};
  } else if (const auto* added = std::get_if<ResultAdded>(&event)) {
    end(added->result, run);
  } else if (const auto* aside = std::get_if<ResultSetAside>(&event)) {
    end(aside->result, run);
  } else if (std::holds_alternative<Tick>(event)) {
    // A result arrives up to two ticks after its test has ended.
    const TimePoint now = std::chrono::system_clock::now() - std::chrono::milliseconds{250};
    for (auto& [host, running] : by_host_) check(running, now - running.start, run);
  }
}

void SlowWatch::end(const Result& result, Run& run) {
  const auto entry = by_host_.find(result.host);
  if (entry == by_host_.end() || entry->second.test.uid != result.test.uid) return;
  // It may have become slow since the last tick.
  if (!entry->second.next_alert) check(entry->second, result.duration, run);
  by_host_.erase(entry);
}

void SlowWatch::check(Running& running, Duration elapsed, Run& run) {
  // Most tests are over sooner, and a threshold may take some finding.
  if (elapsed < std::chrono::milliseconds{1}) return;
  auto due = running.next_alert ? running.next_alert : threshold_(running.test);
  if (!due || *due <= Duration{} || elapsed < *due) return;
  while (*due * 2 <= elapsed) *due *= 2;
  running.next_alert = *due * 2;
  alert_(running.test, *due, run);
}

}  // namespace proctor::reporter
