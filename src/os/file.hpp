#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace proctor::os {

/// Throws `std::system_error` for `errno`, as "cannot ACTION OBJECT: cause".
[[noreturn]] void throw_errno(std::string_view action, std::string_view object = {});

/// Owns a file descriptor.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) noexcept : fd_{fd} {}
  Fd(Fd&& other) noexcept : fd_{std::exchange(other.fd_, -1)} {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Fd();

  [[nodiscard]] int get() const noexcept { return fd_; }
  [[nodiscard]] int release() noexcept { return std::exchange(fd_, -1); }
  explicit operator bool() const noexcept { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

// These throw `std::system_error`. `name` is for the message. No descriptor survives `exec`.

[[nodiscard]] Fd open_to_read(const std::filesystem::path& path);
[[nodiscard]] Fd open_to_update(const std::filesystem::path& path);
/// Empties or creates a file, and any missing folder. Links and devices are written through.
/// A named pipe that nobody reads is an error, unless `waits_for_reader`.
[[nodiscard]] Fd open_to_overwrite(const std::filesystem::path& path, bool waits_for_reader);
/// Fails if the name is taken, also by a link.
[[nodiscard]] Fd create_file(const std::filesystem::path& path, unsigned mode);
/// A file without a name, in memory.
[[nodiscard]] Fd create_memory_file(const char* name);
/// A file without a name, on the disk of `directory`.
[[nodiscard]] Fd create_unnamed_file(const std::filesystem::path& directory);
/// A new folder in `parent` that only its owner can enter.
[[nodiscard]] std::filesystem::path create_private_directory(const std::filesystem::path& parent,
                                                             std::string_view prefix);
[[nodiscard]] std::filesystem::path temporary_directory();

[[nodiscard]] std::string read_file(const std::filesystem::path& path);
/// Fills `buffer` unless the file ends first. Returns the bytes read.
std::size_t read_at(int fd, std::span<char> buffer, std::uint64_t offset, std::string_view name);
void write_at(int fd, std::string_view bytes, std::uint64_t offset, std::string_view name);
/// Waits for room if the descriptor does not block.
void write_all(int fd, std::string_view bytes, std::string_view name);
/// Gives back the storage of a range, where the file system can.
void discard_range(int fd, std::uint64_t offset, std::uint64_t size) noexcept;

// A lock on a whole file. It is the process's own: forked copies lack it, and it ends with the
// process or when that closes any descriptor of the file.

/// Does nothing where the file system has no locks.
void wait_for_lock(int fd) noexcept;
/// Returns false if another process has the lock.
[[nodiscard]] bool try_lock(int fd, std::string_view name);

/// A copy with a high number, out of the way of tests that expect or close the low ones.
[[nodiscard]] Fd duplicate_high(int fd) noexcept;

/// A path by which other processes of this user can open what `fd` names.
[[nodiscard]] std::filesystem::path path_of_descriptor(int fd);

/// Tells open files apart. Zero for a closed descriptor.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  bool operator==(const FileIdentity&) const = default;
};
[[nodiscard]] FileIdentity identify(int fd) noexcept;

}  // namespace proctor::os
