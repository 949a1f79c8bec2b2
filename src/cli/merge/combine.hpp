#pragma once

#include <vector>

#include "cli/readers/input.hpp"

namespace proctor::cli {

/// Moves the results of `inputs`, at least one, into `run`, which must be the store that they were
/// read with. The run is incomplete if one of them is, or if a shard is missing.
void combine(std::vector<Input> inputs, RunState& run);

}  // namespace proctor::cli
