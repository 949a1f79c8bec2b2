#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "os/file.hpp"

namespace proctor::os {

/// Carries one standard stream from a host to its controller.
class Channel {
 public:
  /// Unlike a file, a pipe takes no disk and survives `echo > /dev/stderr`.
  [[nodiscard]] static Channel pipe();
  /// For an in-process run, where nobody would empty a pipe while a test fills it.
  [[nodiscard]] static Channel file();

  [[nodiscard]] int host_end() const { return host_end_.get(); }
  void close_host_end() { host_end_ = Fd{}; }
  /// To wait on; negative once nothing more can come.
  [[nodiscard]] int readable_end() const { return at_end_ ? -1 : own_end_.get(); }

  [[nodiscard]] std::size_t available() const;
  /// Never waits.
  std::size_t read(std::span<char> buffer);
  /// If some process can still write to the pipe, leaves a child behind that copies it to `fd`.
  void keep_relaying_to(int fd);
  /// Takes note of the end of a pipe that a wait reported.
  void check_for_end();

 private:
  Fd own_end_;
  Fd host_end_;
  std::optional<std::uint64_t> file_offset_;
  bool at_end_ = false;
};

/// The bytes waiting in the pipe of which `fd` is either end; nothing if `fd` is closed.
[[nodiscard]] std::optional<std::size_t> unread_bytes(int fd) noexcept;

void flush_standard_streams() noexcept;

/// Points `target` at what `fd` names.
void redirect(int target, int fd) noexcept;

/// Opens whichever of descriptors 0 to 2 is closed, so that no file of ours takes its number.
void fill_standard_descriptors() noexcept;

}  // namespace proctor::os
