#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include "host/orders.hpp"
#include "journal/layout.hpp"
#include "journal/records.hpp"
#include "os/guarded_fd.hpp"

namespace proctor {

/// Tells the time and how much the host has printed, without waiting for the controller.
class Marker {
 public:
  Marker(journal::Header& header, const Orders& orders);

  /// With `surveys`, also notes which processes have been started, if the controller wants that.
  [[nodiscard]] journal::Mark now(bool surveys);
  void close_in_forked_copy() noexcept;

 private:
  [[nodiscard]] std::uint64_t written(std::size_t stream);
  [[nodiscard]] std::size_t unread(std::size_t stream);

  journal::Header* header_;
  std::size_t stream_count_;
  std::array<os::GuardedFd, 2> pipes_;
  // The steady clock keeps durations right when the system's is set.
  std::chrono::nanoseconds epoch_;
  bool marks_processes_;
  std::int64_t last_time_ = 0;
};

}  // namespace proctor
