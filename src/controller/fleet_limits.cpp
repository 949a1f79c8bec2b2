// What makes the fleet stop a host: signals, deadlines and time limits.

#include <algorithm>

#include "controller/fleet.hpp"
#include "controller/held_tree.hpp"
#include "controller/limits.hpp"
#include "os/signals.hpp"
#include "os/system.hpp"
#include "settings/core_options.hpp"

namespace proctor {
namespace {

std::string spell(Duration time) {
  const auto count = std::chrono::duration_cast<std::chrono::milliseconds>(time).count();
  if (count % 1000 != 0) return std::to_string(count) + "ms";
  return count % 60'000 != 0 ? std::to_string(count / 1000) + "s"
                             : std::to_string(count / 60'000) + "m";
}

}  // namespace

bool Fleet::is_cancelled() {
  take_signals();
  check_reasons_to_cancel();
  return !controller_->run().troubles().cancellation.empty();
}

void Fleet::take_signals() {
  RunState& run = controller_->run();
  while (const auto signal = os::take_signal()) {
    for (RunningHost& host : hosts_) {
      if (!signal->from_terminal &&
          (signal->asks_to_stop || signal->sender != host.process->id())) {
        host.process->send(signal->number);
      }
    }
    if (!signal->asks_to_stop) continue;
    const bool is_repeated = !run.troubles().cancellation.empty();
    kill_time_ = Clock::now() + (is_repeated ? std::chrono::seconds{0} : limits::cancel_grace);
    if (!is_repeated) run.troubles().cancelling_signal = signal->number;
    run.cancel("by " + os::signal_name(signal->number));
  }
}

void Fleet::check_reasons_to_cancel() {
  RunState& run = controller_->run();
  if (!run.troubles().cancellation.empty()) return;
  const Settings& settings = controller_->settings();
  const auto timeout = settings.duration(options::timeout);
  const auto watched = settings.integer(options::exit_on_process_exit);

  if (controller_->console().is_closed()) {
    run.troubles().cancelling_signal = os::broken_pipe_signal;
    run.cancel("because its console was closed");
  } else if (timeout && awake_ >= *timeout) {
    run.cancel("by --timeout, after " + spell(*timeout));
    for (RunningHost& host : hosts_) {
      if (host.has_ended || host.monitor->timeline().request()) continue;
      const HeldTree tree{test_processes(host)};
      host.monitor->read_all();
      host.monitor->timeline().evidence().stack = tree.main_stack();
    }
  } else if (watched && !os::is_alive(static_cast<int>(*watched))) {
    run.troubles().watched_process_ended = true;
    run.cancel("because process " + std::to_string(*watched) + " ended");
    kill_time_ = Clock::now();
  }
}

void Fleet::stop_if_cancelled() {
  if (controller_->run().troubles().cancellation.empty()) return;
  if (!kill_time_) {
    for (RunningHost& host : hosts_) host.process->send(os::terminate_signal);
    kill_time_ = Clock::now() + limits::cancel_grace;
  }
  if (Clock::now() < *kill_time_) return;
  for (RunningHost& host : hosts_) host.process->send(os::kill_signal);
}

void Fleet::keep_time_limit(RunningHost& host, Duration elapsed) {
  Timeline& timeline = host.monitor->timeline();
  if (std::exchange(host.timed_step, timeline.step_number()) != timeline.step_number()) {
    host.counted = host.uncounted = {};
    host.knows_limit = false;
    return;
  }
  constexpr std::chrono::milliseconds between_looks{20};
  if (timeline.request() || (host.uncounted += elapsed) < between_looks) return;
  const int copy = host.monitor->copy();
  const bool is_stopped = os::look_up(copy != 0 ? copy : host.process->id()).is_stopped();
  host.counted += is_stopped ? Duration{} : host.uncounted;
  host.uncounted = {};
  if (host.counted < limits_.shortest()) return;

  if (!std::exchange(host.knows_limit, true)) host.limit = limits_.of(timeline.activity());
  if (!host.limit) return;
  // A limit that suits a test may be too short to load a large program on a busy machine.
  const Duration limit =
      timeline.is_starting() ? std::max<Duration>(*host.limit, limits::start_up) : *host.limit;
  if (host.counted >= limit) end_hung(host, limit);
}

std::vector<os::Relative> Fleet::test_processes(RunningHost& host) {
  std::vector<os::Relative> members = descendants_.members_of(family_of(host));
  const auto copy = std::ranges::find(members, host.monitor->copy(), &os::Relative::pid);
  // The host then only waits for its copy.
  if (copy != members.end() && copy != members.begin()) {
    members.front() = *copy;
    members.erase(copy);
  }
  return members;
}

void Fleet::end_hung(RunningHost& host, Duration limit) {
  Timeline& timeline = host.monitor->timeline();
  const std::vector<os::Relative> members = test_processes(host);
  std::optional<HeldTree> held{members};
  const HeldTree& tree = *held;
  host.monitor->read_all();
  if (timeline.step_number() != host.timed_step) return;

  const std::string uid = timeline.activity();
  timeline.evidence().stack = tree.main_stack();
  controller_->run().emit(HostHung{host.number, uid, tree.processes(), timeline.evidence(), limit});
  controller_->run().troubles().is_judged_by_results = true;
  host.monitor->time_out(uid + " timed out after " + spell(limit) + ".\n" + tree.stacks());
  held.reset();
  host.doomed = members;
  host.knows_limit = true;
  host.limit.reset();
  host.process->send(os::kill_signal);
}

void Fleet::warn_of_outer_deadline() {
  if (!outer_deadline_ || Clock::now() - started_ < *outer_deadline_) return;
  outer_deadline_.reset();
  for (RunningHost& host : hosts_) {
    if (host.has_ended || host.monitor->timeline().request()) continue;
    const HeldTree tree{test_processes(host)};
    host.monitor->read_all();
    Timeline& timeline = host.monitor->timeline();
    timeline.evidence().stack = tree.main_stack();
    controller_->run().add_note(Severity::warning, "TEST_TIMEOUT is about to expire in " +
                                                       timeline.activity() + ".\n" + tree.stacks());
  }
  controller_->reports().refresh("TEST_TIMEOUT was about to expire.");
}

}  // namespace proctor
