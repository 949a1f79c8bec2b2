#include "os/channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <stdio_ext.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "os/signals.hpp"

namespace proctor::os {
namespace {

std::uint64_t size_of(int fd) {
  struct stat status {};
  ::fstat(fd, &status);
  return status.st_size;
}

[[noreturn]] void relay(int from, int to) {
  restore_signals();
  ::dup2(from, STDIN_FILENO);
  ::dup2(to, STDOUT_FILENO);
  ::closefrom(STDERR_FILENO);
  ::fcntl(STDIN_FILENO, F_SETFL, 0);
  std::array<char, 4096> buffer;
  try {
    for (ssize_t count = 0; (count = ::read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
      write_all(STDOUT_FILENO, {buffer.data(), static_cast<std::size_t>(count)}, "the console");
    }
  } catch (const std::system_error&) {
    ::_exit(1);
  }
  ::_exit(0);
}

}  // namespace

Channel Channel::pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("create", "a pipe");
  Channel channel;
  channel.own_end_ = Fd{ends[0]};
  channel.host_end_ = Fd{ends[1]};
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  // Room for the host to go on while the controller sleeps or writes a report.
  ::fcntl(ends[0], F_SETPIPE_SZ, 256 << 10);
  return channel;
}

Channel Channel::file() {
  Channel channel;
  channel.host_end_ = create_unnamed_file(temporary_directory());
  ::fcntl(channel.host_end(), F_SETFL, O_APPEND);
  channel.own_end_ = duplicate_high(channel.host_end());
  channel.file_offset_ = 0;
  return channel;
}

std::size_t Channel::available() const {
  if (!file_offset_) return unread_bytes(own_end_.get()).value_or(0);
  const std::uint64_t size = size_of(own_end_.get());
  return size < *file_offset_ ? size : size - *file_offset_;
}

std::size_t Channel::read(std::span<char> buffer) {
  if (!file_offset_) {
    const ssize_t count = ::read(own_end_.get(), buffer.data(), buffer.size());
    return count > 0 ? count : 0;
  }
  // Opening /dev/stdout for writing truncates the file.
  if (size_of(own_end_.get()) < *file_offset_) file_offset_ = 0;
  const std::size_t count = read_at(own_end_.get(), buffer, *file_offset_, "the tests' output");
  discard_range(own_end_.get(), *file_offset_, count);
  *file_offset_ += count;
  return count;
}

void Channel::check_for_end() {
  pollfd state{.fd = readable_end(), .events = POLLIN, .revents = 0};
  if (::poll(&state, 1, 0) > 0 && (state.revents & POLLIN) == 0) at_end_ = true;
}

void Channel::keep_relaying_to(int fd) {
  check_for_end();
  if (!at_end_ && ::fork() == 0) relay(own_end_.get(), fd);
}

std::optional<std::size_t> unread_bytes(int fd) noexcept {
  int count = 0;
  if (::ioctl(fd, FIONREAD, &count) != 0) return std::nullopt;
  return count > 0 ? count : 0;
}

void flush_standard_streams() noexcept {
  // Asking takes no lock, and there is seldom anything to flush.
  for (std::FILE* stream : {stdout, stderr}) {
    if (::__fpending(stream) != 0) std::fflush(stream);
  }
}

void redirect(int target, int fd) noexcept {
  if (fd != target) ::dup2(fd, target);
}

void fill_standard_descriptors() noexcept {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    if (::fcntl(fd, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
}

}  // namespace proctor::os
