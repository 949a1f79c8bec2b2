#pragma once

#include <algorithm>
#include <proctor/adapter.hpp>
#include <string_view>

namespace proctor::doctest {

inline constexpr FrameworkFlag known_flags[] = {
    {"help|h|?|version|v|count|c|no-run|nr", Role::describes},
    {"list-test-cases|ltc|list-test-suites|lts|list-reporters|lr", Role::describes},
    {"test-case|tc|test-case-exclude|tce|test-suite|ts|test-suite-exclude|tse", Role::selects},
    {"source-file|sf|source-file-exclude|sfe|first|f|last|l", Role::selects},
    {"subcase|sc|subcase-exclude|sce", Role::enables},
    {"order-by|ob|rand-seed|rs", Role::orders},
    {"reporters|r|out|o|abort-after|aa", Role::sums_up},
    {"subcase-filter-levels|scfl|success|s|case-sensitive|cs|exit|e|duration|d|minimal|m|quiet|q"},
    {"no-throw|nt|no-exitcode|ne|no-intro|ni|no-version|nv|no-colors|nc|force-colors|fc"},
    {"no-breaks|nb|no-skip|ns|gnu-file-line|gfl|no-path-filenames|npf|no-line-numbers|nln"},
    {"no-debug-output|ndo|no-skipped-summary|nss|no-time-in-output|ntio|strip-file-prefixes|sfp"},
};
inline constexpr FlagTable flags{known_flags};

/// doctest takes any number of dashes, an optional prefix, and a value only after `=`.
inline Claim claim(std::string_view argument) noexcept {
  constexpr std::string_view prefix = DOCTEST_CONFIG_OPTIONS_PREFIX;
  const std::size_t dashes = std::min(argument.find_first_not_of('-'), argument.size());
  if (dashes == 0) return {};
  std::string_view name = argument.substr(0, argument.find('=')).substr(dashes);
  if (name.substr(0, prefix.size()) == prefix) {
    name.remove_prefix(prefix.size());
  } else {
#ifdef DOCTEST_CONFIG_NO_UNPREFIXED_OPTIONS
    return {};
#endif
  }
  const FrameworkFlag* const flag = flags.find(name);
  return {flag == nullptr ? Role::none : flag->role};
}

inline Request inspect(const char* const* arguments, std::size_t count) noexcept {
  return flags.inspect(claim, arguments, count);
}

}  // namespace proctor::doctest
