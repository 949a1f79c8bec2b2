#pragma once

#include <cstdint>
#include <optional>
#include <proctor/run.hpp>
#include <string_view>

// The spellings that reports use. Each parser returns nothing for text that it does not understand.
namespace proctor::cli {

[[nodiscard]] std::optional<int> parse_count(std::string_view text);
/// Nothing for a length of time that is negative, or too long to be true.
[[nodiscard]] std::optional<Duration> from_seconds(double seconds);
/// Milliseconds since 1970.
[[nodiscard]] std::optional<TimePoint> from_epoch(double milliseconds);
/// `1.5`, `1,5`, `1,234.5` or `1e-3`.
[[nodiscard]] std::optional<Duration> parse_seconds(std::string_view text);
/// .NET's `[days.]hours:minutes:seconds`.
[[nodiscard]] std::optional<Duration> parse_time_span(std::string_view text);
/// ISO 8601. Without a zone, UTC.
[[nodiscard]] std::optional<TimePoint> parse_timestamp(std::string_view text);
/// `K/N`.
[[nodiscard]] std::optional<Shard> parse_shard(std::string_view text);

}  // namespace proctor::cli
