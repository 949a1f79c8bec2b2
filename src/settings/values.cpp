#include "settings/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <proctor/usage_error.hpp>

#include "selection/tree_filter.hpp"
#include "settings/core_options.hpp"
#include "settings/spelling.hpp"

namespace proctor {
namespace {

struct Unit {
  std::string_view names;
  double milliseconds;
};
constexpr std::array units{Unit{"ms|mil|mils|millisecond|milliseconds", 1},
                           Unit{"s|sec|secs|second|seconds", 1'000},
                           Unit{"m|min|mins|minute|minutes", 60'000},
                           Unit{"h|hour|hours", 3'600'000}, Unit{"d|day|days", 86'400'000}};

/// The entry of `list` that `word` spells, or nothing.
std::string_view entry_of(std::string_view list, std::string_view word) {
  for (const std::string_view entry : split(list, "|")) {
    if (same_word(entry, word)) return entry;
  }
  return {};
}

[[noreturn]] void refuse(const Setting& setting, std::string_view value, std::string_view cause) {
  throw UsageError{fmt::format("{}: {} {}", setting.origin, in_quotes(value), cause)};
}

[[noreturn]] void refuse_as_unexpected(const Setting& setting, std::string_view value) {
  NearestSpelling nearest{value};
  for (const std::string_view choice : split(setting.option->choices, "|"))
    nearest.consider(choice);
  refuse(setting, value,
         fmt::format("is not {}{}", expected_value(*setting.option), nearest.suggestion()));
}

void check_file_name(const Setting& setting, std::string_view value) {
  const std::filesystem::path path{value};
  if (!path.has_filename()) refuse(setting, value, "names a folder, not a file");
  if (!ends_with_word(value, setting.option->ending)) {
    refuse(setting, value, fmt::format("must end in {}", setting.option->ending));
  }
  if (path.is_relative() && std::find(path.begin(), path.end(), "..") != path.end()) {
    refuse(setting, value, "must not leave the results directory by '..'; give an absolute path");
  }
}

void check_tree_filter(const Setting& setting, std::string_view value) {
  try {
    const TreeFilter filter{value};
  } catch (const UsageError& error) {
    throw UsageError{fmt::format("{}: {}", setting.origin, error.what())};
  }
}

bool is_in_range(const Option& option, std::int64_t number) {
  return number >= option.minimum && number <= option.maximum;
}

bool is_number_in_range(const Option& option, const std::string& value) {
  const auto number = parse_number(value);
  return number && *number > static_cast<double>(option.minimum) &&
         *number <= static_cast<double>(option.maximum);
}

/// False if `value` is no duration.
bool standardise_duration(const Setting& setting, std::string& value) {
  const Option& option = *setting.option;
  if (option.unit_is_optional && !parse_duration(value) && parse_duration(value + "s"))
    value += "s";
  const auto time = parse_duration(value);
  if (time && !is_in_range(option, time->count())) {
    refuse(setting, value, fmt::format("is not from {}ms to {}ms", option.minimum, option.maximum));
  }
  return time.has_value();
}

void standardise(const Setting& setting, std::string& value, const std::filesystem::path& base) {
  const Option& option = *setting.option;
  if (value.empty()) throw UsageError{fmt::format("{}: the value is empty", setting.origin)};
  if (value.find('\0') != std::string::npos) refuse(setting, value, "holds a NUL character");
  if (option.takes == Takes::texts) return;
  if (const auto choice = entry_of(option.choices, value); !choice.empty()) {
    value = choice;
    return;
  }
  switch (option.takes) {
    case Takes::nothing:
    case Takes::boolean:
      if (const auto on = parse_boolean(value)) {
        value = *on ? "on" : "off";
        return;
      }
      break;
    case Takes::choice:
      break;
    case Takes::integer:
      if (const auto number = parse_integer(value); number && is_in_range(option, *number)) return;
      if (!option.choices.empty() && same_word(value, option.choices)) {
        value = option.choices;
        return;
      }
      break;
    case Takes::number:
      if (is_number_in_range(option, value)) return;
      break;
    case Takes::integer_or_duration:
      if (const auto number = parse_integer(value); number && is_in_range(option, *number)) return;
      [[fallthrough]];
    case Takes::duration:
      if (standardise_duration(setting, value)) return;
      break;
    case Takes::path:
      value = absolute_from(base, value).string();
      return;
    case Takes::file_name:
      return check_file_name(setting, value);
    case Takes::text:
    case Takes::texts:
      if (&option == &options::treenode_filter) check_tree_filter(setting, value);
      return;
  }
  refuse_as_unexpected(setting, value);
}

std::string value_name(const Option& option) {
  switch (option.takes) {
    case Takes::nothing:
      return {};
    case Takes::boolean:
      return option.choices.empty() ? "on|off" : fmt::format("{}|on|off", option.choices);
    case Takes::choice:
      return std::string{option.choices};
    case Takes::text:
      return "TEXT";
    case Takes::texts:
      return "TEXT...";
    case Takes::integer:
      return option.choices.empty() ? "N" : fmt::format("N|{}", option.choices);
    case Takes::number:
      return "NUMBER";
    case Takes::duration:
      return "TIME";
    case Takes::integer_or_duration:
      return "N|TIME";
    case Takes::path:
      return "PATH";
    case Takes::file_name:
      return fmt::format("NAME{}", option.ending);
  }
  return {};
}

}  // namespace

Isolation parse_isolation(std::string_view text) {
  if (text == "test") return Isolation::test;
  return text == "suite" ? Isolation::suite : Isolation::none;
}

std::optional<bool> parse_boolean(std::string_view text) {
  for (const std::string_view word : {"on", "true", "enable", "1"}) {
    if (same_word(word, text)) return true;
  }
  for (const std::string_view word : {"off", "false", "disable", "0"}) {
    if (same_word(word, text)) return false;
  }
  return std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<double> parse_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

std::optional<std::chrono::milliseconds> parse_duration(std::string_view text) {
  if (text.empty() || text.front() < '0' || text.front() > '9') return std::nullopt;
  double number = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
  if (error != std::errc{} || end[-1] == '.') return std::nullopt;
  const std::string_view name = trimmed(text.substr(end - text.data()));
  for (const Unit& unit : units) {
    if (entry_of(unit.names, name).empty()) continue;
    // Through whole nanoseconds, or the binary error of 1.1s would round up to 1101ms.
    const double nanoseconds = std::round(number * unit.milliseconds * 1e6);
    return std::chrono::milliseconds{
        static_cast<std::int64_t>(std::min(std::ceil(nanoseconds / 1e6), 9e18))};
  }
  return std::nullopt;
}

std::filesystem::path absolute_from(const std::filesystem::path& base, std::string_view path) {
  const auto normal = std::filesystem::absolute(base / path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

std::string value_syntax(const Option& option) {
  return option.bare.empty() ? value_name(option) : fmt::format("[{}]", value_name(option));
}

std::string expected_value(const Option& option) {
  switch (option.takes) {
    case Takes::nothing:
      return "true or false";
    case Takes::boolean:
    case Takes::choice:
      return fmt::format("one of {}", fmt::join(split(value_name(option), "|"), ", "));
    case Takes::integer:
      return fmt::format("{}{}a whole number from {} to {}", option.choices,
                         option.choices.empty() ? "" : " or ", option.minimum, option.maximum);
    case Takes::number:
      return fmt::format("a number above {} and up to {}", option.minimum, option.maximum);
    case Takes::duration:
      return "a time with a unit (ms, s, m, h or d), such as 90s";
    case Takes::integer_or_duration:
      return fmt::format("a whole number from {} to {}, or a time with a unit, such as 90s",
                         option.minimum, option.maximum);
    case Takes::path:
      return "a path";
    case Takes::file_name:
      return "a file name";
    case Takes::text:
    case Takes::texts:
      break;
  }
  return "a value";
}

Setting checked(Setting setting, const std::filesystem::path& base) {
  const Takes takes = setting.option->takes;
  if (takes != Takes::texts && setting.values.size() > 1) {
    throw UsageError{fmt::format("{}: takes one value, but got {} and {}", setting.origin,
                                 in_quotes(setting.values[0]), in_quotes(setting.values[1]))};
  }
  for (std::string& value : setting.values) standardise(setting, value, base);
  if (takes == Takes::nothing && !setting.values.empty() && setting.values.front() == "off") {
    setting.values.clear();
  }
  return setting;
}

}  // namespace proctor
