#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>

namespace proctor::os {

/// A signal that the controller received.
struct Signal {
  int number = 0;
  int sender = 0;
  bool from_terminal = false;  ///< Then the hosts got it too.
  bool asks_to_stop = false;
};

extern const int terminate_signal;
extern const int kill_signal;
extern const int broken_pipe_signal;

/// Queues signals for `take_signal`, and turns those of failed writes into errors. A process that
/// is still there `stop_limit` after a signal asked it to stop exits with `stop_code`.
/// With `always_interrupt`, SIGINT counts even if the process was started ignoring it.
void catch_signals(bool always_interrupt, std::chrono::seconds stop_limit, int stop_code);
/// Undoes `catch_signals` in a child.
void restore_signals() noexcept;
[[nodiscard]] std::optional<Signal> take_signal();

/// Returns early when a signal arrives, a child ends or one of `fds` can be read; in the last
/// case, it returns true.
bool wait_for_event(std::span<const int> fds, std::chrono::milliseconds limit);

/// Such as `SIGSEGV`.
[[nodiscard]] std::string signal_name(int number);
/// Dies by the signal, without a core that would replace the host's.
[[noreturn]] void die_by(int number);

}  // namespace proctor::os
