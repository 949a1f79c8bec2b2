#include "os/terminal.hpp"

#include <sys/ioctl.h>

#include "os/system.hpp"

namespace proctor::os {

TerminalSize terminal_size(int fd) noexcept {
  winsize size{};
  if (::ioctl(fd, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) return {};
  return {.columns = size.ws_col, .rows = size.ws_row};
}

bool is_ansi_terminal(int fd) noexcept {
  const std::string_view kind = variable("TERM");
  return !kind.empty() && kind != "dumb" && is_terminal(fd);
}

}  // namespace proctor::os
