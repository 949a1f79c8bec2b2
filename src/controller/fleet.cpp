#include "controller/fleet.hpp"

#include <algorithm>

#include "controller/limits.hpp"
#include "os/child.hpp"
#include "os/signals.hpp"
#include "os/system.hpp"

namespace proctor {

using std::chrono::milliseconds;

namespace {

/// A test may have taken away the right to write to its folders.
void remove_scratch(const std::filesystem::path& directory) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::remove_all(directory, error);
  if (!error) return;
  for (fs::recursive_directory_iterator entry{directory, error}, end; entry != end;
       entry.increment(error)) {
    if (!is_directory(entry->symlink_status(error))) continue;
    fs::permissions(entry->path(), fs::perms::owner_all, error);
  }
  fs::remove_all(directory, error);
}

}  // namespace

Fleet::Fleet(Controller& controller)
    : controller_{&controller},
      limits_{controller.settings(), controller.run()},
      outer_deadline_{limits::outer_deadline()} {}

RunningHost* Fleet::start(Launch launch) {
  // The loader and the sanitizers read their variables only when a program starts.
  const bool forks = std::exchange(may_fork_, false) &&
                     controller_->plugins().launcher() == nullptr &&
                     controller_->loaded().host_environment.empty();
  Orders& orders = launch.orders;
  orders.is_first = !orders.lists_only && !std::exchange(has_run_tests_, true);
  if (!orders.is_first || launch.slot) controller_->run().troubles().is_judged_by_results = true;

  RunningHost& host = hosts_.emplace_back();
  if (launch.slot) prepare_desk(host, launch);
  const auto directory = controller_->make_host_directory(!forks);
  host.monitor = controller_->monitor({.orders = orders,
                                       .directory = directory,
                                       .death_ends_run = launch.death_ends_run,
                                       .hooks = std::move(launch.hooks),
                                       .purpose = launch.purpose});
  host.number = host.monitor->number();
  if (forks) {
    host.process =
        os::fork_host(host.monitor->host_descriptor(1), host.monitor->host_descriptor(2));
    if (!host.process) {
      forked_.emplace(ForkedHost{std::move(orders), host.monitor->link()});
      return nullptr;
    }
    has_forked_ = true;
  } else {
    execute(host, orders, directory);
  }
  host.monitor->host_has_started();
  controller_->run().emit(HostStarted{host.number, host.process->id(), launch.slot.has_value(),
                                      orders.withholds_failed_summary});
  return &host;
}

void Fleet::prepare_desk(RunningHost& host, Launch& launch) {
  host.scratch = controller_->scratch().make_folder();
  host.desk.emplace(host.scratch);
  std::filesystem::create_directory(host.scratch / "tmp");
  Orders& orders = launch.orders;
  orders.desk = host.scratch;
  orders.variables = {"PROCTOR_SLOT=" + std::to_string(launch.slot.value_or(0)),
                      "TEST_TMPDIR=" + (host.scratch / "tmp/").string()};
  orders.shows_framework_console = false;
  orders.withholds_failed_summary = false;
  orders.is_relayed_to_terminal = false;
  // The framework's console is then drawn from the results, with both streams in their order.
  if (orders.capture == Capture::none) orders.capture = Capture::merged;
}

void Fleet::execute(RunningHost& host, const Orders& orders,
                    const std::filesystem::path& directory) {
  write_orders(directory, orders);
  // The same arguments, because `main` may read them before it calls Proctor.
  HostCommand command{.program = controller_->run().facts().executables.front().path,
                      .arguments = os::original_arguments(),
                      .environment = controller_->loaded().host_environment,
                      .directory = directory,
                      .standard_output = host.monitor->host_descriptor(1),
                      .standard_error = host.monitor->host_descriptor(2)};
  command.environment.push_back({host_variable, directory.string()});
  for (const std::string& variable : orders.variables) {
    const std::size_t equals = variable.find('=');
    command.environment.push_back({variable.substr(0, equals), variable.substr(equals + 1)});
  }
  Launcher* const launcher = controller_->plugins().launcher();
  host.process = launcher != nullptr ? launcher->launch(command) : start_process(command);
}

void Fleet::turn() {
  controller_->flush_ledger();
  wait();
  const auto now = Clock::now();
  // A longer gap means that this process was stopped, and most likely its hosts too.
  const Duration elapsed =
      std::min<Duration>(now - std::exchange(last_turn_, now), milliseconds{250});
  awake_ += elapsed;
  progress_ = {};
  take_signals();
  for (RunningHost& host : hosts_) {
    if (!host.has_ended) follow(host, elapsed);
  }
  os::Descendants::reap([&](int pid) {
    return std::ranges::any_of(hosts_, [&](RunningHost& host) {
      return !host.has_ended && host.process->id() == pid && host.process->status();
    });
  });
  check_reasons_to_cancel();
  stop_if_cancelled();
  warn_of_outer_deadline();

  std::vector<HostMonitor*> monitors;
  for (RunningHost& host : hosts_) {
    if (!host.has_ended) monitors.push_back(host.monitor.get());
  }
  controller_->keep_time(monitors);
}

void Fleet::wait() {
  const auto now = Clock::now();
  if (progress_.records > 0 || progress_.output_bytes > 0) last_activity_ = now;
  if (progress_.is_behind) return;

  // Not on the pipes while they trickle: waking us for each line would cost more than printing it.
  constexpr std::size_t flood = 32U << 10U;
  const bool trickles = progress_.output_bytes > 0 && progress_.output_bytes < flood;
  std::vector<int> watched;
  for (RunningHost& host : hosts_) {
    if (host.has_ended) continue;
    if (host.process->status()) return;
    if (host.desk) watched.push_back(host.desk->request().descriptor());
    if (!trickles) host.monitor->add_open_pipes(watched);
  }
  // Nothing signals a journal record, so look often after recent news and seldom otherwise.
  const auto idle = std::chrono::duration_cast<milliseconds>(now - last_activity_);
  os::wait_for_event(watched, trickles ? milliseconds{1}
                                       : std::clamp(idle / 4, milliseconds{5}, milliseconds{25}));
}

void Fleet::follow(RunningHost& host, Duration elapsed) {
  if (const auto status = host.process->status()) return conclude(host, *status);
  if (host.desk) host.desk->request().forget_rings();
  const HostMonitor::Progress progress = host.monitor->read_some();
  progress_.records += progress.records;
  progress_.output_bytes += progress.output_bytes;
  progress_.is_behind = progress_.is_behind || progress.is_behind;
  host.monitor->examine_if_held(host.process->id());
  if (host.monitor->take_lost_copy()) end_leftovers(host);
  if (limits_.shortest()) keep_time_limit(host, elapsed);
}

void Fleet::conclude(RunningHost& host, const ExitStatus& status) {
  // A signal that killed the host along with its whole group is in our queue by now.
  take_signals();
  host.has_ended = true;
  host.ended_well = host.monitor->finish(host.process->id(), status);
  const bool is_orderly = host.ended_well && controller_->run().troubles().cancellation.empty();
  // As without Proctor, a test that ended well may leave a server running for the next command.
  if (is_orderly && controller_->settings().dialect() == Dialect::framework) {
    return host.monitor->keep_relaying();
  }
  end_leftovers(host);
}

void Fleet::end_leftovers(RunningHost& host) {
  // A timeout's result lists them already.
  if (controller_->settings().dialect() == Dialect::platform && host.doomed.empty() &&
      controller_->run().troubles().cancellation.empty()) {
    name_leftovers(host);
  }
  descendants_.end(family_of(host), host.doomed);
}

void Fleet::name_leftovers(RunningHost& host) {
  constexpr std::size_t most_named = 20;
  std::size_t named = 0;
  for (const os::Relative& process : descendants_.members_of(family_of(host))) {
    const bool is_orphan = process.parent == os::process_id() && process.pid != host.process->id();
    if (!is_orphan || process.has_ended() || ++named > most_named) continue;
    const std::string origin = host.monitor->timeline().origin_of(process.pid);
    controller_->run().add_note(Severity::warning, (origin.empty() ? "A test" : origin) +
                                                       " left a process running, " + process.name +
                                                       " (pid " + std::to_string(process.pid) +
                                                       "). It has been ended.");
  }
}

os::Family Fleet::family_of(RunningHost& host) {
  os::Family family{.host = host.has_ended ? 0 : host.process->id(),
                    .pipes = host.monitor->pipes(),
                    .mark = host.scratch.empty() ? "" : (host.scratch / "tmp").string()};
  for (const RunningHost& other : hosts_) {
    if (&other != &host && !other.has_ended) family.other_hosts.push_back(other.process->id());
  }
  return family;
}

void Fleet::release(RunningHost& host) {
  if (!host.scratch.empty()) remove_scratch(host.scratch);
  hosts_.remove_if([&](const RunningHost& other) { return &other == &host; });
}

void Fleet::abandon() {
  for (RunningHost& host : hosts_) host.process.reset();
  descendants_.end({});
  while (!hosts_.empty()) release(hosts_.front());
}

}  // namespace proctor
