#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "controller/sanitizer_watch.hpp"
#include "journal/reader.hpp"
#include "os/channel.hpp"
#include "state/run_state.hpp"
#include "text/excerpt.hpp"

namespace proctor {

/// One standard stream of a host, cut at the journal's marks into what each test printed.
class CapturedStream {
 public:
  using Relay = std::function<void(std::string_view)>;
  /// `relay`, if set, gets every byte as soon as it is read.
  CapturedStream(os::Channel channel, std::size_t index, journal::Reader& journal, Relay relay)
      : channel_{std::move(channel)}, index_{index}, journal_{&journal}, relay_{std::move(relay)} {}

  /// Takes some of what is waiting, without yet knowing whose it is. Returns how much.
  std::size_t receive();
  [[nodiscard]] std::uint64_t received() const { return received_; }
  /// Where the stream would end if nothing more were written.
  [[nodiscard]] std::uint64_t written() const { return received_ + channel_.available(); }

  /// Gives everything before `offset` to the current test or phase.
  void advance_to(std::uint64_t offset) {
    if (offset > assigned_) assign(offset);
  }
  /// What the current test or phase has printed.
  [[nodiscard]] Excerpt& current() { return current_; }
  /// Sanitizers print to standard error.
  void watch_for_sanitizers() { is_watched_ = true; }
  [[nodiscard]] SanitizerWatch& sanitizers() { return sanitizers_; }
  [[nodiscard]] os::Channel& channel() { return channel_; }

 private:
  void assign(std::uint64_t offset);

  os::Channel channel_;
  std::size_t index_;
  journal::Reader* journal_;
  Relay relay_;
  std::string buffer_;  ///< Ends at `received_`.
  std::uint64_t received_ = 0;
  std::uint64_t assigned_ = 0;
  Excerpt current_{output_limit};
  bool is_watched_ = false;
  SanitizerWatch sanitizers_;
};

}  // namespace proctor
