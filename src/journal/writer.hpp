#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>

#include "journal/codec.hpp"
#include "journal/layout.hpp"
#include "journal/records.hpp"
#include "os/guarded_fd.hpp"
#include "os/mapping.hpp"

namespace proctor::journal {

/// The host's end of a journal. A record is safe, even from SIGKILL, once `append` returns.
class Writer {
 public:
  /// `path` reopens the file if a test closes `file`. Throws if it is not this version's journal.
  Writer(const os::Fd& file, std::filesystem::path path);

  /// Throws `std::system_error` if the file cannot grow, and notes the cause in the header.
  template <class T>
  void append(const T& record) {
    std::size_t size = 0;
    Encoder{[&](const void* /*bytes*/, std::size_t count) { size += count; }}(kind_of<T>, record);
    char* next = reserve(size);
    Encoder{[&](const void* bytes, std::size_t count) {
      std::memcpy(next, bytes, count);
      next += count;
    }}(kind_of<T>, record);
    publish(size);
  }

  [[nodiscard]] Header& header() const { return *reinterpret_cast<Header*>(header_.data()); }
  [[nodiscard]] bool has_its_file() const { return file_.is_intact(); }
  /// Moves past the records of a forked copy that has ended.
  void catch_up();
  void close_in_forked_copy() noexcept { file_.close(); }

 private:
  [[nodiscard]] char* at_offset() const { return window_.data() + (offset_ - window_start_); }
  char* reserve(std::size_t size) {
    const std::uint64_t needed = space_for(size) + sizeof(Envelope);
    if (offset_ + needed > window_start_ + window_.size()) move_window(needed);
    return at_offset() + sizeof(Envelope);
  }
  void move_window(std::uint64_t needed);
  void publish(std::size_t size);

  std::filesystem::path path_;
  os::GuardedFd file_;
  os::Mapping header_;
  os::Mapping window_;
  std::uint64_t window_start_ = 0;
  std::uint64_t offset_ = first_record;
};

}  // namespace proctor::journal
