#include "os/file_status.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace proctor::os {

std::optional<FileStatus> file_status(const std::string& path) noexcept {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileStatus{.identity = {.device = status.st_dev, .inode = status.st_ino},
                    .owner = status.st_uid,
                    .is_regular = S_ISREG(status.st_mode),
                    .anyone_may_write = (status.st_mode & S_IWOTH) != 0};
}

bool is_user(std::uint32_t owner) noexcept { return owner == ::geteuid(); }

bool is_user_or_root(std::uint32_t owner) noexcept { return owner == 0 || is_user(owner); }

std::string read_up_to(int fd, std::size_t limit, std::string_view name) {
  struct stat status {};
  if (::fstat(fd, &status) != 0) throw_errno("read", name);
  std::string content(std::min(static_cast<std::size_t>(status.st_size), limit) + 1, '\0');
  std::size_t size = 0;
  while (size <= limit) {
    if (size == content.size()) content.resize(std::min(2 * size + 4096, limit + 1));
    const ssize_t count = ::read(fd, content.data() + size, content.size() - size);
    if (count == 0) break;
    if (count > 0) {
      size += count;
    } else if (errno != EINTR) {
      throw_errno("read", name);
    }
  }
  content.resize(size);
  return content;
}

}  // namespace proctor::os
