#include <algorithm>
#include <proctor/settings.hpp>

#include "settings/state.hpp"

namespace proctor {
inline namespace PROCTOR_ABI {

bool matches_pattern(std::string_view pattern, std::string_view text) {
  std::size_t at = 0;
  std::size_t after_star = 0;
  std::size_t star_end = 0;
  for (std::size_t next = 0; next < text.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      star_end = next;
    } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == text[next])) {
      ++at;
      ++next;
    } else if (after_star > 0) {
      at = after_star;
      next = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

}  // namespace PROCTOR_ABI

namespace {

bool matches_any(std::string_view patterns, std::string_view uid) {
  for (std::size_t start = 0; start <= patterns.size();) {
    const std::size_t end = std::min(patterns.find(':', start), patterns.size());
    if (matches_pattern(patterns.substr(start, end - start), uid)) return true;
    start = end + 1;
  }
  return false;
}

bool matches_filter(std::string_view filter, std::string_view uid) {
  // A uid may itself hold the filter's separators.
  if (matches_pattern(filter, uid)) return true;
  const std::size_t dash = filter.find('-');
  return (dash == 0 || matches_any(filter.substr(0, dash), uid)) &&
         (dash == std::string_view::npos || !matches_any(filter.substr(dash + 1), uid));
}

}  // namespace

const std::vector<TestRule>& Settings::test_rules() const { return state_->test_rules; }

TestRule Settings::rule_for(std::string_view uid) const {
  // Other frameworks' names are sentences, in which a dash or a colon means nothing.
  const auto matches =
      state_->executable.framework == "googletest" ? matches_filter : matches_pattern;
  TestRule merged;
  for (const TestRule& rule : state_->test_rules) {
    if (!matches(rule.match, uid)) continue;
    if (rule.timeout) merged.timeout = rule.timeout;
    if (rule.retries) merged.retries = rule.retries;
    if (rule.isolation) merged.isolation = rule.isolation;
    if (rule.locks) merged.locks = rule.locks;
    if (rule.exclusive) merged.exclusive = rule.exclusive;
  }
  return merged;
}

}  // namespace proctor
