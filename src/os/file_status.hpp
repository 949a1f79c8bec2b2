#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "os/file.hpp"

namespace proctor::os {

struct FileStatus {
  FileIdentity identity;
  std::uint32_t owner = 0;
  bool is_regular = false;
  bool anyone_may_write = false;
};

/// Follows links. Empty if there is no such file, or it cannot be reached.
[[nodiscard]] std::optional<FileStatus> file_status(const std::string& path) noexcept;

[[nodiscard]] bool is_user(std::uint32_t owner) noexcept;
/// Whether `owner` is the user of this process, or the administrator.
[[nodiscard]] bool is_user_or_root(std::uint32_t owner) noexcept;

/// Reads to the end, also of a pipe, but stops once it has more than `limit` bytes.
[[nodiscard]] std::string read_up_to(int fd, std::size_t limit, std::string_view name);

}  // namespace proctor::os
