#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <proctor/options.hpp>
#include <string>
#include <string_view>

#include "settings/state.hpp"

namespace proctor {

[[nodiscard]] std::optional<bool> parse_boolean(std::string_view text);
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);
[[nodiscard]] std::optional<double> parse_number(std::string_view text);
/// Takes a choice of `--isolation` in its standard spelling.
[[nodiscard]] Isolation parse_isolation(std::string_view text);
/// Rounds up to a whole millisecond.
[[nodiscard]] std::optional<std::chrono::milliseconds> parse_duration(std::string_view text);

/// `path` made absolute from `base`, or from the working directory if that is empty.
[[nodiscard]] std::filesystem::path absolute_from(const std::filesystem::path& base,
                                                  std::string_view path);

/// What the option takes, for help: `TIME`, `[text|json]`. Empty for a switch.
[[nodiscard]] std::string value_syntax(const Option& option);
/// What the option takes, for an error: "a whole number from 1 to 9".
[[nodiscard]] std::string expected_value(const Option& option);

/// Checks the number of values and each one, and gives them their standard spelling; a switch
/// has one boolean. Relative paths start at `base`. Throws `UsageError`.
[[nodiscard]] Setting checked(Setting setting, const std::filesystem::path& base = {});

}  // namespace proctor
