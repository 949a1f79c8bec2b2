#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

namespace proctor {

/// What an option takes.
enum class Takes : std::uint8_t {
  nothing,   ///< A switch.
  boolean,   ///< on, true, enable, 1, off, false, disable or 0.
  choice,    ///< One of `Option::choices`, in any letter case.
  text,      ///< One value.
  texts,     ///< One or more values.
  integer,   ///< From `Option::minimum` to `Option::maximum`, or one word in `Option::choices`.
  number,    ///< Above `Option::minimum` and up to `Option::maximum`, such as `2.5`.
  duration,  ///< A number and a unit, such as `90s`.
  integer_or_duration,  ///< To `Settings::duration`, a bare number is milliseconds.
  path,                 ///< Relative to the working directory, or to the config file that sets it.
  file_name,  ///< With placeholders, relative to the results directory; ends in `Option::ending`.
};

/// An option, as data. Help, validation, `testconfig.json` and its schema all derive from it.
/// Lists of names are separated by `|`.
struct Option {
  std::string_view name{};  ///< Lower case, without dashes.
  std::string_view help{};
  Takes takes = Takes::nothing;
  std::string_view choices{};
  std::string_view fallback{};  ///< The value when the option is not given.
  std::string_view bare{};      ///< If set, the value may be left out and is then this.
  std::string_view ending{};
  std::int64_t minimum = 0;
  std::int64_t maximum = std::numeric_limits<std::int32_t>::max();
  std::string_view needs{};      ///< Options of which at least one must be given too.
  std::string_view conflicts{};  ///< Options that must not be given too.
  std::string_view variable{};   ///< An environment variable that beats the command line.
  bool command_line_only = false;
  bool hidden = false;
  bool unit_is_optional = false;  ///< A duration that is only a number means seconds.
  /// `proctor merge` takes it too, and passes the merged run to what `attach` then plugs in.
  bool also_for_merge = false;
};

}  // namespace proctor
