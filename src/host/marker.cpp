#include "host/marker.hpp"

#include <atomic>
#include <cstdio>
#include <thread>

#include "os/channel.hpp"
#include "os/system.hpp"

namespace proctor {
namespace {

using Steady = std::chrono::steady_clock;

int descriptor_of(std::size_t stream) { return static_cast<int>(stream) + 1; }

}  // namespace

Marker::Marker(journal::Header& header, const Orders& orders)
    : header_{&header},
      stream_count_{stream_count(orders.capture)},
      epoch_{std::chrono::system_clock::now().time_since_epoch() -
             Steady::now().time_since_epoch()},
      marks_processes_{orders.marks_processes} {
  for (std::size_t stream = 0; stream < stream_count_; ++stream) {
    pipes_[stream] = os::GuardedFd{descriptor_of(stream)};
  }
  // Otherwise a crash would lose the last lines.
  if (stream_count_ > 0) std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

journal::Mark Marker::now(bool surveys) {
  journal::Mark mark{.time = (epoch_ + Steady::now().time_since_epoch()).count()};
  // Asking costs more than a trivial test, which is also too short to have started a process.
  constexpr std::int64_t quickest_fork_ns = 25'000;
  if (surveys && marks_processes_ &&
      mark.time - std::exchange(last_time_, mark.time) > quickest_fork_ns) {
    mark.last_process = os::last_process_id();
  }
  if (stream_count_ == 0) return mark;
  os::flush_standard_streams();
  for (std::size_t stream = 0; stream < stream_count_; ++stream) {
    mark.written[stream] = written(stream);
  }
  return mark;
}

std::uint64_t Marker::written(std::size_t stream) {
  // What was written is what the controller has taken plus what is still in the pipe, provided
  // that it took nothing between the two questions.
  const std::atomic_ref drained{header_->drained[stream]};
  for (Steady::time_point give_up{};;) {
    std::uint64_t before = drained.load();
    const std::size_t waiting = unread(stream);
    if (before % 2 == 0 && drained.load() == before) return before / 2 + waiting;

    if (give_up == Steady::time_point{}) give_up = Steady::now() + std::chrono::seconds{5};
    // No read takes that long: a test has scribbled on the count, or the controller is stopped.
    if (Steady::now() > give_up) drained.compare_exchange_strong(before, before / 2 * 2);
    std::this_thread::yield();
  }
}

std::size_t Marker::unread(std::size_t stream) {
  os::GuardedFd& pipe = pipes_[stream];
  if (const auto count = os::unread_bytes(pipe.get())) return *count;
  // A test has closed our copy.
  if (!pipe.names_same_file_as(descriptor_of(stream))) return 0;
  pipe = os::GuardedFd{descriptor_of(stream)};
  return os::unread_bytes(pipe.get()).value_or(0);
}

void Marker::close_in_forked_copy() noexcept {
  for (os::GuardedFd& pipe : pipes_) pipe.close();
}

}  // namespace proctor
