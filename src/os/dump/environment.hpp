#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "os/dump/memory.hpp"

namespace proctor::os {

/// Blanks a process's environment in copies of its memory: the block that it started with, what
/// `setenv` and `putenv` have added, every copy of a whole `NAME=value`, and every copy of a value
/// whose name suggests a secret, also in the pieces that saved registers hold.
class EnvironmentEraser {
 public:
  explicit EnvironmentEraser(const Memory& memory);

  /// `bytes` were read at `address`. A copy is found only if it lies wholly within them.
  void erase(Address address, std::span<char> bytes) const;
  /// Blanks each word of `registers` that is part of any variable: string functions leave them.
  void erase_registers(std::span<char> registers) const;
  /// No copy is longer.
  [[nodiscard]] std::size_t longest_entry() const { return longest_entry_; }

 private:
  struct Entry {
    std::string text;
    std::size_t name_size;
  };

  /// Every run of eight bytes in some texts.
  class Pieces {
   public:
    void add(std::string_view text);
    /// Blanks the words that are pieces, counting from the start of `bytes`.
    void erase(std::span<char> bytes) const;

   private:
    std::set<std::uint64_t> words_;
    /// By a hash, so that most words in memory are dismissed at once.
    std::bitset<1 << 16> may_hold_;
  };

  void remember(std::string_view text);
  void erase_entries(std::span<char> bytes) const;
  void erase_secrets(std::span<char> bytes) const;

  std::vector<Range> originals_;
  /// By the last byte of the name, so that most `=` in memory are dismissed at once.
  std::array<std::vector<Entry>, 256> entries_;
  std::set<std::string> secrets_;
  Pieces of_entries_;
  Pieces of_secrets_;
  std::size_t longest_entry_ = 0;
};

}  // namespace proctor::os
