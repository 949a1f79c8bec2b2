#pragma once

#include <filesystem>

#include "os/file.hpp"

namespace proctor::os {

/// A named pipe by which one process wakes another. Hosts open it by its path each time, so a test
/// may close what it likes.
class Bell {
 public:
  /// Creates it, and keeps rings until they are heard.
  explicit Bell(const std::filesystem::path& path);

  [[nodiscard]] int descriptor() const { return pipe_.get(); }
  void ring() const noexcept;
  void forget_rings() const noexcept;

  static void ring(const std::filesystem::path& path);
  static void await(const std::filesystem::path& path);

 private:
  Fd pipe_;
};

}  // namespace proctor::os
