// The blobs of the history file. A row for each result would take ten times as long to write.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace proctor::history {

/// Stored, so the values are fixed.
enum class Ending : std::uint8_t {
  passed = 0,
  failed = 1,
  passed_on_retry = 2,
  failed_at_times = 3,  ///< It was repeated, and both passed and failed.
};

/// One run of one test.
struct Entry {
  std::int64_t time_ms = 0;  ///< When the run started, from 1970.
  std::int64_t origin = 0;
  std::uint32_t tag = 0;   ///< A hash of the run's id.
  std::uint32_t slot = 0;  ///< The test's place among its bucket's uids.
  std::int64_t microseconds = 0;
  Ending ending = Ending::passed;
};

// Each blob ends with a checksum. Unpacking throws `std::runtime_error` if it is damaged.

[[nodiscard]] std::string pack_entries(std::span<const Entry> entries);
/// Appends to `entries`.
void unpack_entries(std::string_view blob, std::vector<Entry>& entries);

/// A free slot has an empty uid.
[[nodiscard]] std::string pack_uids(std::span<const std::string_view> uids);
/// The views point into `blob`.
[[nodiscard]] std::vector<std::string_view> unpack_uids(std::string_view blob);

/// The same on every machine and in every version.
[[nodiscard]] std::uint64_t stable_hash(std::string_view text, std::uint64_t seed = 0);

}  // namespace proctor::history
