// The tables of the history file. Everything here throws `std::runtime_error` with the cause alone.
#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <proctor/time.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "packing.hpp"
#include "sqlite.hpp"

namespace proctor::history {

inline constexpr int usual_days = 14;
inline constexpr int most_days = 3650;
inline constexpr std::int64_t day_ms = 86'400'000;

/// What results are keyed by, beside their uid.
struct Suite {
  std::string executable;
  std::string configuration;
  auto operator<=>(const Suite&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Where runs took place, and with which build.
struct Origin {
  /// Stored, so the values are fixed.
  enum class Kind : std::uint8_t { local = 0, branch = 1, pull_request = 2, any_branch = 3 };
  Kind kind = Kind::local;
  std::string branch{};
  std::string pull_request{};
  std::string build{};
};

/// A suite's tests are spread over this many buckets, so that one test's past is one short read.
inline constexpr std::int64_t buckets_per_suite = 256;
[[nodiscard]] std::size_t bucket_of(std::string_view uid);

[[nodiscard]] std::int64_t to_milliseconds(TimePoint time);

/// The whole message for `error`.
[[nodiscard]] std::string complaint_about(const std::filesystem::path& path,
                                          const std::exception& error);

/// Refuses what is no regular file.
[[nodiscard]] Database open_file(const std::filesystem::path& path, bool may_create);
/// In a transaction. False for a new file; throws for a newer one, or another program's.
[[nodiscard]] bool has_tables(Database& database);
void create_tables(Database& database);
/// Zero if it is not there.
[[nodiscard]] std::int64_t find_suite(Database& database, const Suite& suite);

/// A bucket's uids and its entries, which are appended in chunks.
class Bucket {
 public:
  Bucket(Database& database, std::int64_t id);
  Bucket(const Bucket&) = delete;
  Bucket& operator=(const Bucket&) = delete;

  /// By slot. What is put here must outlive the bucket.
  std::vector<std::string_view> uids;

  /// Replaces the content of `entries`.
  void read(std::vector<Entry>& entries) const;
  /// Both also save `uids`.
  void append(std::vector<Entry> entries);
  void replace(std::span<const Entry> entries);

 private:
  void write(std::span<const Entry> entries, std::int64_t chunk);
  void account_for(std::span<const Entry> entries);

  Database& database_;
  std::int64_t id_;
  std::int64_t first_chunk_;
  std::int64_t last_chunk_;
  std::string packed_uids_;
  std::int64_t size_ = 0;
  std::int64_t oldest_ms_ = INT64_MAX;
};

}  // namespace proctor::history
