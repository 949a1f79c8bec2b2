#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "os/crash_notice.hpp"

namespace proctor::journal {

inline constexpr std::string_view file_name = "journal";
inline constexpr std::uint32_t format_version = 1;

enum class Hold : std::uint32_t { none, waiting, released };

/// The start of a journal. Unlike the records after it, it changes in place.
struct Header {
  std::array<char, 8> magic{'P', 'R', 'O', 'C', 'T', 'O', 'R', 'J'};
  std::uint32_t version = format_version;
  std::int32_t write_error = 0;  ///< The `errno` that kept the journal from growing.
  /// By the controller, for standard output and error: twice the bytes it has taken from the pipe,
  /// plus one while it is taking more.
  std::array<std::uint64_t, 2> drained{};
  Hold hold = Hold::none;
  std::uint32_t ended_by_sanitizer = 0;
  os::CrashNotice notice{};
  std::uint64_t end = 0;  ///< Of the records, for a host whose forked copy has written some.
  std::int32_t copy = 0;  ///< The id of the forked copy that runs tests now, if any.
  /// Of the current assignment's tests: how many the host has laid claim to, and how many the
  /// controller lets it start. Each stores its own before it reads the other's.
  std::uint32_t claimed = 0;
  std::uint32_t allowed = 0;
};

inline constexpr std::uint64_t first_record = 128;
static_assert(sizeof(Header) <= first_record);

/// Precedes each record: a byte for its kind, then its fields. The host stores `size` last.
struct Envelope {
  std::uint32_t size = 0;  ///< Without the envelope and the padding. Zero where the journal ends.
  std::uint32_t checksum = 0;
};

inline constexpr std::uint32_t largest_record = 4U << 20U;
/// Texts are abridged to this, which keeps every record under `largest_record`.
inline constexpr std::size_t longest_text = 128U << 10U;

[[nodiscard]] constexpr std::uint64_t space_for(std::uint64_t size) {
  return sizeof(Envelope) + (size + alignof(Envelope) - 1) / alignof(Envelope) * alignof(Envelope);
}

/// Depends on the offset too, so that a record copied to another place does not count.
[[nodiscard]] std::uint32_t checksum(std::string_view record, std::uint64_t offset) noexcept;

/// The bytes before the first record.
[[nodiscard]] std::string start_of_file(const std::array<char, 8>& magic);
/// Adds a record with its envelope to `bytes`, which start at `offset` of their file.
void append_record(std::string& bytes, std::uint64_t offset, std::string_view record);

}  // namespace proctor::journal
