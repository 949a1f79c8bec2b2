#pragma once

#include <string>
#include <string_view>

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

  [[nodiscard]] int output() const { return output_; }
  [[nodiscard]] int error() const { return error_; }
  /// The reader has gone away, as after `| head`. The controller then cancels the run.
  [[nodiscard]] bool is_closed() const { return closed_; }
  /// Some text could not be written, for whatever reason.
  [[nodiscard]] bool has_lost_text() const { return lost_text_; }

 private:
  void write(int fd, std::string_view text);

  int output_;
  int error_;
  std::string progress_;
  bool closed_ = false;
  bool lost_text_ = false;
};

}  // namespace proctor
