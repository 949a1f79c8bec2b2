#pragma once

#include <filesystem>

#include "os/file.hpp"

namespace proctor::os {

/// A new file that takes the place of `path` once it is whole, and is removed if it never is.
/// Creates missing folders. Throws `std::system_error`.
class Replacement {
 public:
  Replacement(std::filesystem::path path, unsigned mode);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  [[nodiscard]] int descriptor() const { return file_.get(); }
  void put_in_place();

 private:
  std::filesystem::path path_;
  std::filesystem::path scratch_;
  Fd file_;
};

}  // namespace proctor::os
