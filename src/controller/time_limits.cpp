#include "controller/time_limits.hpp"

#include <algorithm>

#include "settings/core_options.hpp"

namespace proctor {
namespace {

std::optional<Duration> shorter(std::optional<Duration> one, std::optional<Duration> other) {
  if (one && other) return std::min(*one, *other);
  return one ? one : other;
}

}  // namespace

TimeLimits::TimeLimits(const Settings& settings, const RunState& run) : settings_{&settings} {
  for (const Policy* policy : run.policies()) {
    of_policies_ = shorter(of_policies_, policy->time_limit());
  }
  shortest_ = shorter(of_policies_, settings.duration(options::test_timeout));
  for (const TestRule& rule : settings.test_rules()) shortest_ = shorter(shortest_, rule.timeout);
}

std::optional<Duration> TimeLimits::of(std::string_view uid) const {
  const auto own = settings_->rule_for(uid).timeout;
  return shorter(of_policies_, own ? own : settings_->duration(options::test_timeout));
}

}  // namespace proctor
