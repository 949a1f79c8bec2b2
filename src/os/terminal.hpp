#pragma once

#include <cstddef>

namespace proctor::os {

struct TerminalSize {
  std::size_t columns = 80;
  std::size_t rows = 24;
};

/// The default size if `fd` is not a terminal, or one that does not know its size.
[[nodiscard]] TerminalSize terminal_size(int fd) noexcept;

/// Whether `fd` is a terminal that understands colours and cursor movement.
[[nodiscard]] bool is_ansi_terminal(int fd) noexcept;

}  // namespace proctor::os
