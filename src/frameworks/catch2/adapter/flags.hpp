#pragma once

#include <algorithm>
#include <proctor/adapter.hpp>
#include <string_view>

namespace proctor::catch2 {

/// Those of every version from 2.13 to 3.16.
inline constexpr FrameworkFlag known_flags[] = {
    {"-?|-h|--help|--libidentify|-l|--list-tests|-t|--list-tags", Role::describes},
    {"--list-test-names-only|--list-reporters|--list-listeners", Role::describes},
    {"-f|--input-file", Role::selects, true, "TESTBRIDGE_TEST_ONLY"},
    {"--shard-count|--shard-index", Role::selects, true, "TEST_SHARD_INDEX"},
    {"-c|--section|-g|--generator-index|-p|--path-filter", Role::enables, true},
    {"--order", Role::orders, true},
    {"-r|--reporter|-o|--out|-x|--abortx", Role::sums_up, true},
    {"-a|--abort", Role::sums_up},
    {"-b|--break", Role::breaks},
    {"-s|--success|-e|--nothrow|-i|--invisibles|-#|--filenames-as-tags"},
    {"--skip-benchmarks|--benchmark-no-analysis|--allow-running-no-tests"},
    {"-n|--name|-w|--warn|-d|--durations|-D|--min-duration|-v|--verbosity", Role::adjusts, true},
    {"--rng-seed|--use-colour|--colour-mode|--wait-for-keypress", Role::adjusts, true},
    {"--benchmark-samples|--benchmark-resamples|--benchmark-warmup-time", Role::adjusts, true},
    {"--benchmark-confidence-interval|--premature-exit-guard-file", Role::adjusts, true},
};
inline constexpr FlagTable flags{known_flags};

/// A word is a filter. A value is the next argument or follows a separator; `-sb` is `-s -b`.
inline Claim claim(std::string_view argument) noexcept {
  if (argument.size() < 2 || argument[0] != '-') return {Role::selects};
  const std::string_view name = argument.substr(0, argument.find_first_of(" :="));
  Claim claimed;
  const auto take = [&](std::string_view spelling) {
    const FrameworkFlag* const flag = flags.find(spelling);
    if (flag == nullptr) return false;
    claimed = {std::max(claimed.role, flag->role), flag->takes_value && name == argument};
    return true;
  };
  if (take(name) || argument[1] == '-') return claimed;
  for (const char letter : name.substr(1)) {
    const char spelling[] = {'-', letter};
    if (!take({spelling, sizeof spelling})) return {};
  }
  return claimed;
}

inline Request inspect(const char* const* arguments, std::size_t count) noexcept {
  Request request = flags.inspect(claim, arguments, count);
  if (is_v2) return request;
  const auto has = [&](std::string_view flag) {
    return std::any_of(arguments, arguments + count, [&](std::string_view argument) {
      return argument.substr(0, flag.size()) == flag;
    });
  };
  if (!has("--rng-seed")) request.seed_flag = "--rng-seed=";
  request.exit_codes.failed = failure_code(1);
  if (!has("--allow-running-no-tests")) {
    request.exit_codes.none_ran = 2;
    request.exit_codes.all_skipped = 4;
  }
  return request;
}

}  // namespace proctor::catch2
