#pragma once

#include <proctor/adapter.hpp>
#include <string_view>

namespace proctor::boost_test {

/// The long name, then the letter. Only a letter takes the next argument for its value.
inline constexpr FrameworkFlag known_flags[] = {
    {"help", Role::describes},
    {"usage|?", Role::describes},
    {"version", Role::describes},
    {"list_content", Role::describes, false, "BOOST_TEST_LIST_CONTENT"},
    {"list_labels", Role::describes, false, "BOOST_TEST_LIST_LABELS"},
    {"run_test|t", Role::enables, true, "BOOST_TEST_RUN_FILTERS"},
    {"random", Role::orders},
    {"logger", Role::sums_up, true, "BOOST_TEST_LOGGER"},
    {"log_format|f", Role::sums_up, true, "BOOST_TEST_LOG_FORMAT"},
    {"log_sink|k", Role::sums_up, true, "BOOST_TEST_LOG_SINK"},
    {"output_format|o", Role::sums_up, true, "BOOST_TEST_OUTPUT_FORMAT"},
    {"report_format|m", Role::sums_up, true, "BOOST_TEST_REPORT_FORMAT"},
    {"report_sink|e", Role::sums_up, true, "BOOST_TEST_REPORT_SINK"},
    {"auto_start_dbg|d", Role::breaks},
    {"wait_for_debugger|w", Role::breaks},
    {"log_level|l", Role::adjusts, true},
    {"report_level|r", Role::adjusts, true},
    {"build_info|i"},
    {"catch_system_errors|s"},
    {"color_output|x"},
    {"result_code|c"},
    {"show_progress|p"},
    {"break_exec_path"},
    {"detect_fp_exceptions"},
    {"detect_memory_leaks"},
    {"report_memory_leaks_to"},
    {"save_pattern"},
    {"use_alt_stack"},
};
inline constexpr FlagTable flags{known_flags};

/// Boost.Test takes any start of a long name that fits only one.
inline const FrameworkFlag* flag_starting_with(std::string_view start) {
  const FrameworkFlag* found = nullptr;
  for (const FrameworkFlag& flag : flags) {
    if (flag.names.substr(0, start.size()) != start) continue;
    if (found != nullptr) return nullptr;
    found = &flag;
  }
  return found;
}

inline Claim claim(std::string_view argument) noexcept {
  if (argument.size() == 2 && argument[0] == '-') {
    const FrameworkFlag* const flag = flags.find(argument.substr(1));
    return flag == nullptr ? Claim{} : Claim{flag->role, flag->takes_value};
  }
  std::string_view name = argument.substr(0, argument.find('='));
  // That start of --output_format is an option of Proctor's.
  if (name.substr(0, 2) != "--" || name == "--output") return {};
  const bool is_negated = name.substr(2, 3) == "no_";
  name.remove_prefix(is_negated ? 5 : 2);
  const FrameworkFlag* const flag = flag_starting_with(name);
  if (flag == nullptr) return {};
  return {is_negated ? Role::adjusts : flag->role};
}

inline Request inspect(const char* const* arguments, std::size_t count) noexcept {
  Request request = flags.inspect(claim, arguments, count);
  request.exit_codes.failed = 201;
  return request;
}

}  // namespace proctor::boost_test
