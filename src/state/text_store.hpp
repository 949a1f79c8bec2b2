#pragma once

#include <cstdint>
#include <filesystem>
#include <proctor/result.hpp>
#include <string>
#include <string_view>

#include "os/file.hpp"

namespace proctor {

/// Holds the tests' output, in an unnamed file once there is more than a little of it.
class TextStore {
 public:
  void spill_into(std::filesystem::path directory) { directory_ = std::move(directory); }

  [[nodiscard]] StoredText add(std::string_view text);
  [[nodiscard]] std::string read(StoredText text) const;

 private:
  void spill();

  std::filesystem::path directory_;
  os::Fd file_;
  std::uint64_t spilled_ = 0;
  std::string recent_;
  bool can_spill_ = true;
};

}  // namespace proctor
