#pragma once

#include <string>
#include <string_view>

#include "terminal/inert_text.hpp"

namespace proctor {

/// The controller's standard output and error, which stay its own even when an in-process run
/// redirects descriptors 1 and 2. Writes are unbuffered and never throw.
class Console {
 public:
  Console(int output, int error) : output_{output}, error_{error} {}

  /// Shows `progress` beneath the text until the next print on either stream. It must leave the
  /// cursor where it began.
  void print(std::string_view text, std::string progress = {});
  void print_error(std::string_view text);

  // For the framework's console, which holds what tests print as they printed it.
  void relay(std::string_view text) { print(guarded(text, output_watch_)); }
  void relay_error(std::string_view text) { print_error(guarded(text, error_watch_)); }
  /// From now on, what is relayed can issue no command to a CI service.
  void guard_relay() { guards_relay_ = true; }

  [[nodiscard]] int output() const { return output_; }
  [[nodiscard]] int error() const { return error_; }
  /// The reader has gone away, as after `| head`. The controller then cancels the run.
  [[nodiscard]] bool is_closed() const { return closed_; }
  /// Some text could not be written, for whatever reason.
  [[nodiscard]] bool has_lost_text() const { return lost_text_; }

 private:
  void write(int fd, std::string_view text);
  [[nodiscard]] std::string guarded(std::string_view text, CommandWatch& watch) const {
    return guards_relay_ ? break_up_commands(text, watch) : std::string{text};
  }

  int output_;
  int error_;
  std::string progress_;
  CommandWatch output_watch_;
  CommandWatch error_watch_;
  bool guards_relay_ = false;
  bool closed_ = false;
  bool lost_text_ = false;
};

}  // namespace proctor
