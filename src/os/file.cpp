#include "os/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace proctor::os {
namespace {

Fd open_file(const std::filesystem::path& path, int flags, unsigned mode, std::string_view action) {
  Fd file{::open(path.c_str(), flags | O_CLOEXEC, mode)};
  if (!file) throw_errno(action, path.native());
  return file;
}

bool lock_file(int fd, int command) {
  struct flock whole {};
  whole.l_type = F_WRLCK;
  return ::fcntl(fd, command, &whole) == 0;
}

}  // namespace

void throw_errno(std::string_view action, std::string_view object) {
  const int cause = errno;
  std::string what = "cannot ";
  what += action;
  if (!object.empty()) what.append(" ").append(object);
  throw std::system_error{cause, std::generic_category(), what};
}

Fd::~Fd() {
  if (fd_ >= 0) ::close(fd_);
}

Fd open_to_read(const std::filesystem::path& path) { return open_file(path, O_RDONLY, 0, "read"); }

Fd open_to_update(const std::filesystem::path& path) { return open_file(path, O_RDWR, 0, "open"); }

Fd open_to_overwrite(const std::filesystem::path& path, bool waits_for_reader) {
  std::error_code reported_by_open;
  std::filesystem::create_directories(path.parent_path(), reported_by_open);
  const int flags = O_WRONLY | O_CREAT | O_TRUNC | (waits_for_reader ? 0 : O_NONBLOCK);
  return open_file(path, flags, 0666, "write");
}

Fd create_file(const std::filesystem::path& path, unsigned mode) {
  return open_file(path, O_RDWR | O_CREAT | O_EXCL, mode, "create");
}

Fd create_memory_file(const char* name) {
  Fd file{::memfd_create(name, MFD_CLOEXEC)};
  if (!file) throw_errno("create", name);
  return file;
}

Fd create_unnamed_file(const std::filesystem::path& directory) {
  std::string name = directory / ".proctor-XXXXXX";
  Fd file{::mkostemp(name.data(), O_CLOEXEC)};
  if (!file) throw_errno("create a file in", directory.native());
  ::unlink(name.c_str());
  return file;
}

std::filesystem::path create_private_directory(const std::filesystem::path& parent,
                                               std::string_view prefix) {
  std::string name = (parent / prefix).native() + "XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw_errno("write to", parent.native());
  return name;
}

std::filesystem::path temporary_directory() {
  for (const char* variable : {"TEST_TMPDIR", "TMPDIR"}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && ::access(value, W_OK) == 0) return std::filesystem::absolute(value);
  }
  return "/tmp";
}

std::string read_file(const std::filesystem::path& path) {
  const Fd file = open_to_read(path);
  std::string content;
  std::array<char, 4096> buffer;
  while (true) {
    const ssize_t count = ::read(file.get(), buffer.data(), buffer.size());
    if (count == 0) return content;
    if (count > 0) {
      content.append(buffer.data(), count);
    } else if (errno != EINTR) {
      throw_errno("read", path.native());
    }
  }
}

std::size_t read_at(int fd, std::span<char> buffer, std::uint64_t offset, std::string_view name) {
  std::size_t done = 0;
  while (done < buffer.size()) {
    const ssize_t count =
        ::pread(fd, buffer.data() + done, buffer.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count > 0) {
      done += count;
    } else if (errno != EINTR) {
      throw_errno("read", name);
    }
  }
  return done;
}

void write_at(int fd, std::string_view bytes, std::uint64_t offset, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = ::pwrite(fd, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count >= 0) {
      bytes.remove_prefix(count);
      offset += count;
    } else if (errno != EINTR) {
      throw_errno("write", name);
    }
  }
}

void write_all(int fd, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(fd, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd room{.fd = fd, .events = POLLOUT, .revents = 0};
      ::poll(&room, 1, -1);
    } else if (errno != EINTR) {
      throw_errno("write", name);
    }
  }
}

void discard_range(int fd, std::uint64_t offset, std::uint64_t size) noexcept {
  ::fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
              static_cast<off_t>(size));
}

void wait_for_lock(int fd) noexcept {
  while (!lock_file(fd, F_SETLKW) && errno == EINTR) {
  }
}

bool try_lock(int fd, std::string_view name) {
  if (lock_file(fd, F_SETLK)) return true;
  if (errno != EAGAIN && errno != EACCES) throw_errno("lock", name);
  return false;
}

Fd duplicate_high(int fd) noexcept {
  constexpr int high = 200;
  const int copy = ::fcntl(fd, F_DUPFD_CLOEXEC, high);
  return Fd{copy >= 0 ? copy : ::fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
}

std::filesystem::path path_of_descriptor(int fd) {
  return "/proc/" + std::to_string(::getpid()) + "/fd/" + std::to_string(fd);
}

FileIdentity identify(int fd) noexcept {
  struct stat status {};
  if (::fstat(fd, &status) != 0) return {};
  return {.device = status.st_dev, .inode = status.st_ino};
}

}  // namespace proctor::os
