#include "controller/supervisor.hpp"

#include <algorithm>

#include "controller/limits.hpp"
#include "os/child.hpp"
#include "os/signals.hpp"
#include "os/system.hpp"
#include "settings/core_options.hpp"

namespace proctor {

using std::chrono::milliseconds;

Supervisor::Supervisor(Controller& controller) : controller_{&controller} {}

std::optional<ForkedHost> Supervisor::supervise(bool may_fork) {
  const Plugins& plugins = controller_->plugins();
  try {
    if (plugins.driver() != nullptr) {
      plugins.driver()->drive(*this);
    } else if (may_fork && plugins.launcher() == nullptr &&
               // The loader and the sanitizers read their variables only when a program starts.
               controller_->loaded().host_environment.empty()) {
      if (auto forked = run_forked_host()) return forked;
    } else {
      run_executed_host(controller_->orders());
    }
  } catch (const std::exception& error) {
    descendants_.end_all();
    controller_->run().troubles().aborted = true;
    controller_->run().mark_incomplete(std::string{"Proctor could not go on: "} + error.what());
  }
  take_signals(nullptr);
  return std::nullopt;
}

std::vector<Test> Supervisor::list() {
  Orders orders = controller_->orders();
  orders.lists_only = true;
  orders.shows_framework_console = false;
  orders.capture = Capture::both;
  std::vector<Test> tests;
  run_executed_host(orders, &tests);
  return tests;
}

void Supervisor::execute(const std::vector<std::string>& uids) {
  Orders orders = controller_->orders();
  orders.selects_by_uid = true;
  orders.uids = uids;
  run_executed_host(orders);
}

std::optional<ForkedHost> Supervisor::run_forked_host() {
  Orders orders = controller_->orders();
  const auto monitor = controller_->monitor(orders, controller_->make_host_directory(false));
  const auto host = os::fork_host(monitor->host_descriptor(1), monitor->host_descriptor(2));
  if (!host) return ForkedHost{std::move(orders), monitor->link()};
  has_forked_ = true;
  follow(*host, *monitor);
  return std::nullopt;
}

void Supervisor::run_executed_host(const Orders& orders, std::vector<Test>* listed) {
  take_signals(nullptr);
  check_reasons_to_cancel();
  if (!controller_->run().troubles().cancellation.empty()) return;

  const auto directory = controller_->make_host_directory(true);
  write_orders(directory, orders);
  const auto monitor = controller_->monitor(orders, directory);
  if (listed != nullptr) monitor->timeline().collect_listed_tests(*listed);
  // The same arguments, because `main` may read them before it calls Proctor.
  HostCommand command{.program = controller_->run().facts().executables.front().path,
                      .arguments = os::original_arguments(),
                      .environment = controller_->loaded().host_environment,
                      .directory = directory,
                      .standard_output = monitor->host_descriptor(1),
                      .standard_error = monitor->host_descriptor(2)};
  command.environment.push_back({host_variable, directory.string()});
  Launcher* const launcher = controller_->plugins().launcher();
  follow(*(launcher != nullptr ? launcher->launch(command) : start_process(command)), *monitor);
}

void Supervisor::follow(HostProcess& host, HostMonitor& monitor) {
  monitor.host_has_started();
  std::optional<ExitStatus> status;
  for (HostMonitor::Progress progress;;) {
    wait(monitor, progress);
    take_signals(&host);
    status = host.status();
    if (status) break;
    progress = monitor.read_some();
    monitor.examine_if_held(host.id());
    descendants_.reap(host);
    check_reasons_to_cancel();
    stop_if_cancelled(host);
    controller_->keep_time(monitor);
  }
  // A signal that killed the host along with its whole group is in our queue by now.
  take_signals(nullptr);

  const bool ended_well = monitor.finish(host.id(), *status);
  // As without Proctor, a test that ended well may leave a server running for the next command.
  const bool spares = ended_well && controller_->settings().dialect() == Dialect::framework &&
                      controller_->run().troubles().cancellation.empty();
  if (spares) {
    monitor.keep_relaying();
  } else {
    descendants_.end_all();
  }
}

void Supervisor::wait(HostMonitor& monitor, HostMonitor::Progress progress) {
  const auto now = Clock::now();
  if (progress.records > 0 || progress.output_bytes > 0) last_activity_ = now;
  if (progress.is_behind) return;

  constexpr std::size_t flood = 32U << 10U;
  if (progress.output_bytes > 0 && progress.output_bytes < flood) {
    // Not on the pipes: waking us for each line would cost the host more than printing it.
    os::wait_for_event({}, milliseconds{1});
  } else {
    // Nothing signals a journal record, so look often after recent news and seldom otherwise.
    const auto idle = std::chrono::duration_cast<milliseconds>(now - last_activity_);
    os::wait_for_event(monitor.open_pipes(),
                       std::clamp(idle / 4, milliseconds{5}, milliseconds{25}));
  }
}

void Supervisor::take_signals(HostProcess* host) {
  RunState& run = controller_->run();
  while (const auto signal = os::take_signal()) {
    if (host != nullptr && !signal->from_terminal &&
        (signal->asks_to_stop || signal->sender != host->id())) {
      host->send(signal->number);
    }
    if (!signal->asks_to_stop) continue;
    const bool is_repeated = !run.troubles().cancellation.empty();
    kill_time_ = Clock::now() + (is_repeated ? std::chrono::seconds{0} : limits::cancel_grace);
    if (!is_repeated) run.troubles().cancelling_signal = signal->number;
    run.cancel("by " + os::signal_name(signal->number));
  }
}

void Supervisor::check_reasons_to_cancel() {
  RunState& run = controller_->run();
  if (!run.troubles().cancellation.empty()) return;
  const Settings& settings = controller_->settings();
  const auto timeout = settings.duration(options::timeout);
  const auto watched = settings.integer(options::exit_on_process_exit);

  if (controller_->console().is_closed()) {
    run.troubles().cancelling_signal = os::broken_pipe_signal;
    run.cancel("because its console was closed");
  } else if (timeout && Clock::now() - started_ >= *timeout) {
    run.cancel("by --timeout, after " + std::to_string(timeout->count()) + " ms");
  } else if (watched && !os::is_alive(static_cast<int>(*watched))) {
    run.troubles().watched_process_ended = true;
    run.cancel("because process " + std::to_string(*watched) + " ended");
    kill_time_ = Clock::now();
  }
}

void Supervisor::stop_if_cancelled(HostProcess& host) {
  if (controller_->run().troubles().cancellation.empty()) return;
  if (!kill_time_) {
    host.send(os::terminate_signal);
    kill_time_ = Clock::now() + limits::cancel_grace;
  }
  if (Clock::now() >= *kill_time_) host.send(os::kill_signal);
}

}  // namespace proctor
