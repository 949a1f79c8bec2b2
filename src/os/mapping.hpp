#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <utility>

namespace proctor::os {

[[nodiscard]] std::size_t page_size() noexcept;

/// A range of a file, mapped so that other processes see each store.
class Mapping {
 public:
  Mapping() = default;
  /// Reserves the blocks first, so that a full disk is an exception here and not a fault later.
  Mapping(int fd, std::uint64_t offset, std::size_t size, const std::filesystem::path& name);
  Mapping(Mapping&& other) noexcept { *this = std::move(other); }
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Mapping();

  [[nodiscard]] char* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  char* data_ = nullptr;
  std::size_t size_ = 0;
};

/// A flag that is true in this process and false in each forked copy of it, and costs no system
/// call to read. `in_copy` runs in copies made by `fork`. Call once.
[[nodiscard]] volatile bool& mark_original_process(void (*in_copy)() noexcept);

}  // namespace proctor::os
