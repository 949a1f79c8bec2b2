#pragma once

#include <proctor/run.hpp>
#include <proctor/settings.hpp>

#include "state/run_state.hpp"

namespace proctor {

/// How the started process must end.
struct Conclusion {
  Verdict verdict;
  int signal = 0;  ///< If set, it dies by this instead of exiting.
};

/// `is_partial` is for a launch that the framework's own flags filter or shard.
[[nodiscard]] Conclusion conclude(const RunState& run, const Settings& settings, bool is_partial);

}  // namespace proctor
