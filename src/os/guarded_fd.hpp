#pragma once

#include "os/file.hpp"

namespace proctor::os {

/// A host's private copy of a descriptor. Tests may close it and reuse its number, so it is closed
/// only while it still names the same file.
class GuardedFd {
 public:
  GuardedFd() = default;
  explicit GuardedFd(int original) : fd_{duplicate_high(original)}, file_{identify(fd_.get())} {}
  GuardedFd(GuardedFd&&) = default;
  GuardedFd& operator=(GuardedFd&& other) noexcept {
    // After a test has closed ours, its replacement may have the same number and the same file.
    if (fd_.get() == other.fd_.get()) static_cast<void>(fd_.release());
    std::swap(fd_, other.fd_);
    std::swap(file_, other.file_);
    return *this;
  }
  ~GuardedFd() { close(); }

  [[nodiscard]] int get() const { return fd_.get(); }
  [[nodiscard]] bool names_same_file_as(int fd) const { return identify(fd) == file_; }
  [[nodiscard]] bool is_intact() const { return fd_ && names_same_file_as(fd_.get()); }

  void close() noexcept {
    if (!is_intact()) static_cast<void>(fd_.release());
    fd_ = Fd{};
  }

 private:
  Fd fd_;
  FileIdentity file_;
};

}  // namespace proctor::os
