#pragma once

#include <optional>
#include <proctor/result.hpp>
#include <proctor/settings.hpp>
#include <string_view>

#include "state/run_state.hpp"

namespace proctor {

/// How long a test or a phase may take, by the options, the config's rules and the policies.
class TimeLimits {
 public:
  TimeLimits(const Settings& settings, const RunState& run);

  /// Nothing is limited to less. Empty if nothing is limited.
  [[nodiscard]] std::optional<Duration> shortest() const { return shortest_; }
  [[nodiscard]] std::optional<Duration> of(std::string_view uid) const;

 private:
  const Settings* settings_;
  std::optional<Duration> of_policies_;
  std::optional<Duration> shortest_;
};

}  // namespace proctor
