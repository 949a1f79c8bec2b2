// Reads GoogleTest's flags and variables as GoogleTest will, before it is initialised.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <optional>
#include <proctor/usage_error.hpp>
#include <span>
#include <string>

#include "frameworks/gtest/adapter/support.hpp"
#include "os/file.hpp"
#include "os/file_status.hpp"
#include "settings/claims.hpp"
#include "settings/spelling.hpp"
#include "settings/values.hpp"

namespace proctor::gtest {
namespace {

enum class Value : std::uint8_t { boolean, number, text };

struct Flag {
  std::string_view name;
  Value value;
};

/// Those of every version up to 1.18.
constexpr std::array flags{
    Flag{"--gtest_also_run_disabled_tests", Value::boolean},
    Flag{"--gtest_break_on_failure", Value::boolean},
    Flag{"--gtest_brief", Value::boolean},
    Flag{"--gtest_catch_exceptions", Value::boolean},
    Flag{"--gtest_color", Value::text},
    Flag{"--gtest_death_test_style", Value::text},
    Flag{"--gtest_death_test_use_fork", Value::boolean},
    Flag{"--gtest_fail_fast", Value::boolean},
    Flag{"--gtest_fail_if_no_test_linked", Value::boolean},
    Flag{"--gtest_fail_if_no_test_selected", Value::boolean},
    Flag{"--gtest_filter", Value::text},
    Flag{"--gtest_flagfile", Value::text},
    Flag{"--gtest_install_failure_signal_handler", Value::boolean},
    Flag{"--gtest_list_tests", Value::boolean},
    Flag{"--gtest_output", Value::text},
    Flag{"--gtest_print_time", Value::boolean},
    Flag{"--gtest_print_utf8", Value::boolean},
    Flag{"--gtest_random_seed", Value::number},
    Flag{"--gtest_recreate_environments_when_repeating", Value::boolean},
    Flag{"--gtest_repeat", Value::number},
    Flag{"--gtest_shard_index", Value::number},
    Flag{"--gtest_shuffle", Value::boolean},
    Flag{"--gtest_stack_trace_depth", Value::number},
    Flag{"--gtest_stream_result_to", Value::text},
    Flag{"--gtest_throw_on_failure", Value::boolean},
    Flag{"--gtest_total_shards", Value::number},
    Flag{"--gmock_catch_leaked_mocks", Value::boolean},
    Flag{"--gmock_default_mock_behavior", Value::number},
    Flag{"--gmock_verbose", Value::text},
};

constexpr std::string_view death_test_flag = "--gtest_internal_run_death_test=";

/// Unlike `os::variable`, tells an empty variable from an unset one, as GoogleTest does.
std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? std::nullopt : std::optional<std::string>{value};
}

std::string_view without_dashes(std::string_view argument) {
  return argument.substr(argument.starts_with("--") ? 2 : argument.starts_with('-') ? 1 : 0);
}

NearestSpelling nearest_flag(std::string_view name) {
  // Without the prefix that they share, which would make every flag seem near.
  NearestSpelling nearest{name.substr(std::min(name.size(), std::string_view{"gtest_"}.size()))};
  for (const Flag& flag : flags)
    nearest.consider(flag.name.substr(std::string_view{"--gtest_"}.size()));
  return nearest;
}

/// The flag whose prefix `name` misspells, as `gtset_filter` does. Empty if there is none.
std::string_view flag_with_misspelt_prefix(std::string_view name) {
  if (!starts_with_word(name, "g")) return {};
  NearestSpelling nearest{name};
  for (const Flag& flag : flags) nearest.consider(without_dashes(flag.name));
  return nearest.is_within(1) ? nearest.best() : std::string_view{};
}

[[noreturn]] void refuse_unknown(std::string_view typed) {
  const std::string_view name = typed.starts_with('/') ? typed.substr(1) : without_dashes(typed);
  std::string_view meant = flag_with_misspelt_prefix(name);
  if (const std::string_view end = nearest_flag(name).best(); meant.empty() && !end.empty()) {
    for (const Flag& flag : flags) {
      if (flag.name.substr(flag.name.find('_') + 1) == end) meant = without_dashes(flag.name);
    }
  }
  throw UsageError{
      fmt::format("unknown GoogleTest flag {}; {}", in_quotes(typed),
                  meant.empty() ? "--help lists them" : fmt::format("did you mean --{}?", meant))};
}

bool is_number(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  const auto number = parse_integer(text.substr(text.starts_with('+') ? 1 : 0));
  return number && *number >= std::numeric_limits<std::int32_t>::min() &&
         *number <= std::numeric_limits<std::int32_t>::max();
}

class Inspection {
 public:
  void read_argument(std::string_view argument) {
    if (argument == "--help") {
      wants_help_ = true;
    } else if (argument.starts_with("--gtest_internal_")) {
      return;  // GoogleTest lets these pass.
    } else if (owns_argument(argument) || argument.starts_with("/gtest_") ||
               argument.starts_with("/gtest-")) {
      read_flag(argument);
    }
  }

  [[nodiscard]] Request request() const {
    std::string selection;
    if (filter_ != "*") selection = fmt::format("filter={}\n", filter_);
    if (total_shards_ != "-1")
      selection += fmt::format("shard={}/{}\n", shard_index_, total_shards_);
    Request request{.selection = keep_for_ever(std::move(selection))};
    if (shuffles_ && std::strtol(seed_.c_str(), nullptr, 10) == 0)
      request.seed_flag = "--gtest_random_seed=";
    const bool forces_colour = same_word(colour_, "yes") || same_word(colour_, "true") ||
                               same_word(colour_, "t") || colour_ == "1";
    request.look = {is_brief_, shows_times_, same_word(colour_, "auto"), forces_colour, true};
    if (breaks_on_failure_) request.kind = Request::Kind::run_in_one_process;
    if (wants_help_ || lists_) request.kind = Request::Kind::describe;
    return request;
  }

 private:
  void read_flag(std::string_view argument) {
    const std::string_view name = argument.substr(0, argument.find('='));
    const auto* const flag = std::find_if(flags.begin(), flags.end(),
                                          [name](const Flag& each) { return each.name == name; });
    if (flag == flags.end()) refuse_unknown(name);
    const bool has_value = name.size() < argument.size();
    if (!has_value && flag->value != Value::boolean) {
      throw UsageError{fmt::format("{0}: needs its value after '=', as in {0}=VALUE", name)};
    }
    const std::string_view value = has_value ? argument.substr(name.size() + 1) : "";
    if (flag->value == Value::number && !is_number(value)) {
      throw UsageError{fmt::format("{}: {} is not a 32-bit whole number", name, in_quotes(value))};
    }

    const bool is_on = value.find_first_of("0fF") != 0;
    if (name == "--gtest_filter") filter_ = value;
    if (name == "--gtest_shard_index") shard_index_ = value;
    if (name == "--gtest_total_shards") total_shards_ = value;
    if (name == "--gtest_list_tests") lists_ = is_on;
    if (name == "--gtest_break_on_failure") breaks_on_failure_ = is_on;
    if (name == "--gtest_shuffle") shuffles_ = is_on;
    if (name == "--gtest_random_seed") seed_ = value;
    if (name == "--gtest_brief") is_brief_ = is_on;
    if (name == "--gtest_print_time") shows_times_ = is_on;
    if (name == "--gtest_color") colour_ = value;
    if (name == "--gtest_flagfile") read_flag_file(std::string{value});
  }

  void read_flag_file(const std::string& path) {
    // A pipe can be read only once, and GoogleTest has to do that.
    if (const auto status = os::file_status(path); status && !status->is_regular) return;
    const std::string text = os::read_file(path);
    std::size_t number = 0;
    for (const std::string_view line : split(text, "\n")) {
      ++number;
      try {
        if (line.starts_with("--gtest_flagfile") || line.starts_with("--gmock_")) {
          throw UsageError{fmt::format("{} cannot be in a flag file", in_quotes(line))};
        }
        // GoogleTest would keep it in the value, and a filter would then select no test.
        if (line.ends_with('\r')) throw UsageError{"the line ends in CRLF; save the file with LF"};
        if (!line.empty()) read_flag(line);
      } catch (const UsageError& error) {
        throw UsageError{fmt::format("{}:{}: {}", path, number, error.what())};
      }
    }
  }

  std::string filter_ =
      variable("GTEST_FILTER").value_or(variable("TESTBRIDGE_TEST_ONLY").value_or("*"));
  std::string shard_index_ = variable("GTEST_SHARD_INDEX").value_or("-1");
  std::string total_shards_ = variable("GTEST_TOTAL_SHARDS").value_or("-1");
  bool breaks_on_failure_ = variable("GTEST_BREAK_ON_FAILURE").value_or("0") != "0";
  bool shuffles_ = variable("GTEST_SHUFFLE").value_or("0") != "0";
  std::string seed_ = variable("GTEST_RANDOM_SEED").value_or("0");
  bool is_brief_ = variable("GTEST_BRIEF").value_or("0") != "0";
  bool shows_times_ = variable("GTEST_PRINT_TIME").value_or("1") != "0";
  std::string colour_ = variable("GTEST_COLOR").value_or("auto");
  bool lists_ = false;
  bool wants_help_ = false;
};

}  // namespace

bool owns_argument(std::string_view argument) noexcept {
  if (!argument.starts_with('-')) return false;
  const std::string_view name = without_dashes(argument.substr(0, argument.find('=')));
  return starts_with_word(name, "gtest_") || starts_with_word(name, "gtest-") ||
         starts_with_word(name, "gmock_") || !flag_with_misspelt_prefix(name).empty();
}

Claim claim_argument(std::string_view argument) noexcept {
  if (!owns_argument(argument)) return {};
  const std::string_view name = argument.substr(0, argument.find('='));
  const auto is_about = [&](std::initializer_list<std::string_view> topics) {
    return std::ranges::any_of(
        topics, [&](std::string_view topic) { return name.find(topic) != std::string_view::npos; });
  };
  if (is_about({"repeat", "output", "result"})) return {Role::sums_up};
  if (is_about({"shuffle", "seed", "flagfile"})) return {Role::orders};
  return {is_about({"filter", "shard"}) ? Role::selects : Role::adjusts};
}

Request inspect_arguments(const char* const* arguments, std::size_t count) noexcept {
  const std::span all{arguments, count};
  if (std::any_of(all.begin(), all.end(), [](std::string_view argument) {
        return argument.starts_with(death_test_flag) && argument != death_test_flag;
      })) {
    return {.kind = Request::Kind::internal};
  }
  try {
    Inspection inspection;
    for (const std::string_view argument : all) inspection.read_argument(argument);
    return inspection.request();
  } catch (const std::exception& error) {
    return {.error = keep_for_ever(error.what())};
  }
}

}  // namespace proctor::gtest
