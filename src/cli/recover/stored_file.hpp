#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include "journal/reader.hpp"

namespace proctor::cli {

/// A journal or a ledger that nobody writes any more.
class StoredFile {
 public:
  /// Throws if the file has a format version that this program does not know.
  StoredFile(os::Fd file, std::filesystem::path path, const std::array<char, 8>& magic);

  template <class Kind>
  [[nodiscard]] std::optional<Kind> next() {
    return reader_.next<Kind>();
  }
  [[nodiscard]] std::uint64_t offset() const { return reader_.offset(); }
  [[nodiscard]] const os::Fd& file() const { return reader_.file(); }
  /// What is wrong with the file, once `next` has found no more. Empty if it is whole.
  [[nodiscard]] std::string damage() const;

 private:
  journal::Reader reader_;
  std::filesystem::path path_;
  std::optional<std::uint64_t> end_;  ///< Unknown without a sound header.
};

}  // namespace proctor::cli
