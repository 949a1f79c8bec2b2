#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "os/mapping.hpp"

namespace proctor::os {

using Address = std::uint64_t;

struct Range {
  Address begin = 0;
  Address end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - begin; }
  [[nodiscard]] bool contains(Address address) const { return address >= begin && address < end; }
};

/// Sorts `ranges` and joins those that overlap or touch.
[[nodiscard]] std::vector<Range> merge(std::vector<Range> ranges);

struct MappedRange {
  Range range{};
  bool readable = false;
  bool writable = false;
  bool executable = false;
  bool shared = false;
  std::uint64_t file_offset = 0;
  std::string name{};  ///< A path, a label such as `[stack]`, or nothing.

  // Only `Memory::measured_mappings` gives these.
  bool has_pages = false;      ///< In memory or swapped out.
  bool has_own_pages = false;  ///< That no file holds.
  bool undumpable = false;     ///< A device, or marked with `MADV_DONTDUMP`.

  [[nodiscard]] bool is_file() const { return name.starts_with('/'); }
};

/// The address space of a process that is stopped. Its contents may be anything.
class Memory {
 public:
  /// `thread` is any living thread of the process.
  explicit Memory(int thread);

  [[nodiscard]] int thread() const { return thread_; }
  /// The path of one of the process's files in `/proc`.
  [[nodiscard]] std::string proc_path(std::string_view name) const;

  /// In the order of their addresses.
  [[nodiscard]] const std::vector<MappedRange>& mappings() const { return mappings_; }
  /// The same, with what the kernel has to count pages for.
  [[nodiscard]] std::vector<MappedRange> measured_mappings() const;
  /// The mappings from the first that ends above `address`.
  [[nodiscard]] std::span<const MappedRange> mappings_from(Address address) const;
  [[nodiscard]] const MappedRange* mapping_at(Address address) const;

  /// Reads up to the first page that cannot be read. Returns the bytes read.
  /// Throws if the process is gone or the system forbids reading it.
  [[nodiscard]] std::size_t read(Address address, std::span<char> buffer) const;

  template <class Value>
  [[nodiscard]] std::optional<Value> read(Address address) const {
    Value value;
    if (read(address, {reinterpret_cast<char*>(&value), sizeof value}) != sizeof value) return {};
    return value;
  }

  /// The bytes before the next NUL, at most `limit`.
  [[nodiscard]] std::string read_string(Address address, std::size_t limit) const;

 private:
  int thread_;
  std::vector<MappedRange> mappings_;
};

}  // namespace proctor::os
