#pragma once

#include <filesystem>
#include <string_view>

#include "os/file.hpp"

namespace proctor::os {

struct RegularFile {
  Fd fd;
  unsigned mode = 0;  ///< Who may read and write it.
};

/// Throws for a folder, a pipe or a device, and never waits for one.
[[nodiscard]] RegularFile open_regular_file(const std::filesystem::path& path);

/// Copies what `from` holds now, however it grows meanwhile. `name` is `to`'s, for the message.
void copy_contents(int from, int to, std::string_view name);

}  // namespace proctor::os
