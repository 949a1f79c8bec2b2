#include "terminal/console.hpp"

#include <system_error>
#include <utility>

#include "os/file.hpp"

namespace proctor {

void Console::print(std::string_view text, std::string progress) {
  if (progress_.empty() && progress.empty()) return write(output_, text);
  if (text.empty() && progress == progress_) return;
  // Spares the first cell when clearing downwards: tmux saves a wholly cleared screen as history.
  std::string update = progress_.empty() ? "" : "\r\x1b[K\x1b[C\x1b[J\r";
  progress_ = std::move(progress);
  // One write, so that nothing flickers.
  write(output_, update.append(text).append(progress_));
}

void Console::print_error(std::string_view text) {
  print({});
  write(error_, text);
}

void Console::write(int fd, std::string_view text) {
  try {
    os::write_all(fd, text, "the console");
  } catch (const std::system_error& error) {
    lost_text_ = true;
    if (error.code() == std::errc::broken_pipe) closed_ = true;
  }
}

}  // namespace proctor
