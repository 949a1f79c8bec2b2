// What a host does at its start and at its end, however that comes.

#include <cstdio>
#include <cstdlib>
#include <thread>

#include "host/attach.hpp"
#include "host/host_state.hpp"
#include "os/crash_handler.hpp"
#include "os/exit.hpp"
#include "os/mapping.hpp"
#include "os/system.hpp"

namespace proctor {
namespace {

constinit Host::State* connected = nullptr;

void close_in_forked_copy() noexcept {
  if (connected->is_forking) return;
  connected->writer->close_in_forked_copy();
  connected->marker->close_in_forked_copy();
}

void wait_to_be_examined(journal::Header& header, const os::CrashNotice& notice) {
  header.notice = notice;
  const std::atomic_ref hold{header.hold};
  hold.store(journal::Hold::waiting);
  // Naps are counted, not timed, so the time spent stopped for a large dump is free.
  for (std::int64_t naps = 0;
       naps < connected->orders.crash_wait_ms && hold.load() == journal::Hold::waiting; ++naps) {
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
}

void on_crash(const os::CrashNotice& notice, bool by_sanitizer) noexcept {
  Host::State& host = *connected;
  journal::Header& header = host.writer->header();
  if (by_sanitizer) header.ended_by_sanitizer = 1;

  if (host.local != nullptr) {
    // Not safe in a signal handler, but the captured output has no other way to the user.
    os::die_soon();
    if (host.crash_witness != nullptr) host.crash_witness(notice.signal);
    host.local->conclude(by_sanitizer ? ExitStatus{Exited{1}} : Signalled{notice.signal});
    return;
  }
  // After the last test a sanitizer reports leaks, about which stacks and dumps say nothing.
  const bool is_report_at_exit = notice.signal == 0 && host.run_has_ended;
  if (host.orders.crash_wait_ms > 0 && !is_report_at_exit) wait_to_be_examined(header, notice);
  if (host.crash_witness == nullptr || host.run_has_ended) return;
  // It may wait for a lock that the crash left held.
  os::die_soon();
  host.crash_witness(notice.signal);
}

void on_exit(int exit_code) {
  Host::State& host = *connected;
  if (!host.records()) return;
  os::stop_if_another_thread_crashed();
  try {
    const std::scoped_lock lock{host.mutex};
    host.writer->append(journal::Exiting{exit_code});
  } catch (const std::exception& error) {
    abandon_host(error);
  }
  if (host.local == nullptr) return;

  os::check_for_leaks();
  std::fflush(nullptr);
  const int final_code = host.local->conclude(Exited{exit_code});
  if (final_code != exit_code) std::exit(final_code);
}

}  // namespace

void Host::State::connect(HostLink link) {
  connected = this;
  local = link.local;
  writer.emplace(link.journal, std::move(link.journal_path));
  marker.emplace(writer->header(), orders);
  for (const std::string& variable : orders.variables) {
    const std::size_t equals = variable.find('=');
    os::set_variable(variable.substr(0, equals), variable.substr(equals + 1));
  }
  is_original = &os::mark_original_process(close_in_forked_copy);
  const bool handles_signals =
      local != nullptr ? orders.capture != Capture::none : orders.crash_wait_ms > 0;
  os::watch_for_crash(on_crash, handles_signals);
  os::at_last_moment(on_exit);
  begin_attaching(*this);
  if (local == nullptr) return;
  // Its code is not passed to handlers, and must not be 0.
  std::at_quick_exit([] {
    if (connected->records() && !connected->run_has_ended) {
      std::_Exit(connected->local->conclude(Exited{EXIT_SUCCESS}));
    }
  });
}

void Host::State::take_over() {
  is_forking = false;
  is_copy = true;
  *is_original = true;
  os::watch_this_process();
  writer->header().copy = os::process_id();
}

void Host::at_crash(void (*witness)(int signal) noexcept) noexcept {
  if (!state_->records()) return;
  state_->crash_witness = witness;
  // Under a debugger, the signals are left to that.
  os::watch_for_crash(on_crash, state_->local == nullptr || is_captured());
}

void place_exit_fence() noexcept {
  os::at_exit([](int exit_code) {
    if (connected == nullptr || !connected->is_copy) return;
    if (connected->records()) os::check_for_leaks();
    on_exit(exit_code);
    std::fflush(nullptr);
    std::_Exit(exit_code);
  });
}

void abandon_host(const std::exception& error) noexcept {
  std::fprintf(stderr, "proctor: %s\n", error.what());
  if (connected->local != nullptr && !connected->writer->has_its_file()) {
    std::fputs("proctor: a test has closed descriptors that a run in one process needs\n", stderr);
  }
  std::_Exit(EXIT_FAILURE);
}

}  // namespace proctor
