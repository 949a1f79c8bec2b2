#include "cli/readers/values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "settings/spelling.hpp"

namespace proctor::cli {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional{number} : std::nullopt;
}

/// Removes from `text` what comes before the first of `separators`, and that separator.
std::optional<int> take_count(std::string_view& text, std::string_view separators) {
  const std::size_t end = text.find_first_of(separators);
  if (end == std::string_view::npos) return std::nullopt;
  const auto count = parse_count(text.substr(0, end));
  text.remove_prefix(end + 1);
  return count;
}

std::optional<Duration> parse_zone(std::string_view zone) {
  if (zone.empty() || zone == "Z" || zone == "UTC") return Duration{};
  if (zone.size() < 3) return std::nullopt;
  const auto hours = parse_count(zone.substr(1, 2));
  const auto minutes = zone.size() == 3 ? 0 : parse_count(zone.substr(zone[3] == ':' ? 4 : 3));
  if (!hours || !minutes || *minutes > 59) return std::nullopt;
  return std::chrono::minutes{(*hours * 60 + *minutes) * (zone.front() == '-' ? -1 : 1)};
}

}  // namespace

std::optional<int> parse_count(std::string_view text) {
  const auto count = parse_whole<int>(trimmed(text));
  return count && *count >= 0 ? count : std::nullopt;
}

std::optional<Duration> from_seconds(double seconds) {
  constexpr double a_year = 365.0 * 86'400;
  if (!(seconds >= 0 && seconds <= a_year)) return std::nullopt;
  return Duration{std::llround(seconds * 1e9)};
}

std::optional<TimePoint> from_epoch(double milliseconds) {
  constexpr double year_2200 = 7.258e12;
  if (!(milliseconds >= 0 && milliseconds <= year_2200)) return std::nullopt;
  return TimePoint{std::chrono::milliseconds{std::llround(milliseconds)}};
}

std::optional<Duration> parse_seconds(std::string_view text) {
  text = trimmed(text);
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return from_seconds(parse_whole<double>(text).value_or(-1));
  std::string plain{text};
  if (const std::size_t point = text.find('.'); point != std::string_view::npos) {
    std::erase(plain, point > comma ? ',' : '.');
  } else if (comma <= 3 && text.size() == comma + 4 && text.front() != '0') {
    return std::nullopt;  // 1,234 is a thousand times more in one language than in another.
  }
  std::ranges::replace(plain, ',', '.');
  return parse_seconds(plain);
}

std::optional<Duration> parse_time_span(std::string_view text) {
  const auto days = text.find('.') < text.find(':') ? take_count(text, ".") : 0;
  const auto hours = take_count(text, ":");
  const auto minutes = take_count(text, ":");
  const auto seconds = parse_whole<double>(trimmed(text));
  if (!days || !hours || !minutes || !seconds) return std::nullopt;
  return from_seconds(((*days * 24.0 + *hours) * 60 + *minutes) * 60 + *seconds);
}

std::optional<TimePoint> parse_timestamp(std::string_view text) {
  const auto year = take_count(text, "-");
  const auto month = take_count(text, "-");
  const auto day = take_count(text, "T ");
  const std::size_t zone_start = std::min(text.find_first_of("Z+-U"), text.size());
  const auto time = parse_time_span(text.substr(0, zone_start));
  const auto zone = parse_zone(trimmed(text.substr(zone_start)));
  if (!year || !month || !day || !time || !zone || *year >= 2200) return std::nullopt;
  // Tools write the first day of their calendar for a test that never started.
  if (*year <= 1970) return TimePoint{};
  const auto date = std::chrono::year{*year} / *month / *day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days{date} + *time - *zone;
}

std::optional<Shard> parse_shard(std::string_view text) {
  const auto index = take_count(text, "/");
  const auto count = parse_count(text);
  if (!index || !count || *index < 1 || *index > *count) return std::nullopt;
  return Shard{*index, *count};
}

}  // namespace proctor::cli
