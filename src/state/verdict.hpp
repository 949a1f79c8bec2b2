#pragma once

#include <proctor/framework.hpp>
#include <proctor/run.hpp>
#include <proctor/settings.hpp>

#include "state/run_state.hpp"

namespace proctor {

/// How the started process must end.
struct Conclusion {
  Verdict verdict;
  int signal = 0;  ///< If set, it dies by this instead of exiting.
};

[[nodiscard]] Conclusion conclude(const RunState& run, const Settings& settings,
                                  const Request& request);

}  // namespace proctor
