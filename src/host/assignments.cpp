// A host that runs what its controller hands it, in its own process or in forked copies.

#include <cstdlib>

#include "host/recording.hpp"
#include "os/child.hpp"
#include "os/system.hpp"

namespace proctor {
namespace {

bool claim_next(Host::State& host) {
  journal::Header& header = host.writer->header();
  std::atomic_ref{header.claimed}.store(++host.claimed);
  return host.claimed <= std::atomic_ref{header.allowed}.load();
}

/// A copy's `exit` is cut short, which must lose no check and no count.
bool copies_end_properly(Host::State& host, const Terms& terms) {
  if (os::own_status().threads > 1 || os::has_coverage() || os::has_thread_sanitizer())
    return false;
  if (terms.fail_check_at_exit == nullptr) return true;
  // Whether the check comes before the fence depends on how the program was linked.
  const ExitStatus status = os::run_in_silent_copy([&] {
    host.is_copy = true;
    terms.fail_check_at_exit();
    std::exit(EXIT_SUCCESS);
  });
  const auto* exited = std::get_if<Exited>(&status);
  return exited != nullptr && exited->code == EXIT_FAILURE;
}

enum class Forked : std::uint8_t { is_copy, ended_well, ended_badly };

Forked fork_copy(Host::State& host) {
  host.is_forking = true;
  const int pid = os::fork_copy();
  if (pid == 0) {
    host.take_over();
    return Forked::is_copy;
  }
  host.is_forking = false;
  const ExitStatus status = os::await_copy(pid);

  journal::Header& header = host.writer->header();
  journal::CopyEnded ended{.mark = host.marker->now(false),
                           .pid = pid,
                           .ended_by_sanitizer = std::exchange(header.ended_by_sanitizer, 0) != 0,
                           .has_crashed = std::exchange(header.notice, {}).signal != 0};
  if (const auto* exited = std::get_if<Exited>(&status)) {
    ended.exit_code = exited->code;
  } else {
    ended.signal = std::get<Signalled>(status).signal;
  }
  header.copy = 0;
  header.hold = journal::Hold::none;
  host.writer->catch_up();
  host.writer->append(ended);
  return ended.exit_code == 0 && ended.signal == 0 ? Forked::ended_well : Forked::ended_badly;
}

Assignment next_assignment(Host::State& host, const Terms& terms) {
  if (!host.can_fork) host.can_fork = host.orders.may_isolate && copies_end_properly(host, terms);
  while (true) {
    record_boundary(host, [&](journal::Writer& writer, const journal::Mark& mark) {
      writer.append(
          journal::WorkWanted{mark, terms.rounds, terms.stops_at_failure, *host.can_fork});
    });
    host.work = ask_for_work(host.orders.desk);
    // Not sooner: the controller may still be about to take back a part of the last assignment.
    host.writer->header().claimed = host.claimed = 0;
    const auto& tests = host.work.tests;
    if (tests.empty() || host.work.fork == Work::Fork::never) return {tests.data(), tests.size()};

    if (host.work.fork == Work::Fork::once) {
      if (fork_copy(host) == Forked::is_copy) return {tests.data(), tests.size()};
      continue;
    }
    for (const std::uint32_t& test : tests) {
      if (!claim_next(host)) break;
      const Forked forked = fork_copy(host);
      if (forked == Forked::is_copy) return {&test, 1};
      // The controller decides whether to go on, and first ends what the copy left.
      if (forked == Forked::ended_badly) break;
    }
  }
}

}  // namespace

bool Host::takes_assignments() const noexcept { return !state_->orders.desk.empty(); }

bool Host::wants_offers() const noexcept { return state_->orders.offers_tests; }

bool Host::is_isolated_copy() const noexcept { return state_->is_copy; }

void Host::offer(const TestCase& test, Offer offer) noexcept {
  record(*state_, [&](journal::Writer& writer) {
    introduce(*state_, test);
    writer.append(journal::TestOffered{Fitted{test.name}, test.line, offer});
  });
}

Assignment Host::await_assignment(const Terms& terms) noexcept {
  if (state_->is_copy || !state_->records()) return {};
  try {
    // The copies that have run since may have named other suites.
    state_->suite.reset();
    return next_assignment(*state_, terms);
  } catch (const std::exception& error) {
    abandon_host(error);
  }
}

bool Host::may_start() noexcept {
  if (!state_->records()) return false;
  return state_->work.fork == Work::Fork::for_each_test || claim_next(*state_);
}

}  // namespace proctor
