#pragma once

#include <vector>

#include "cli/readers/input.hpp"

namespace proctor::cli {

/// Keeps, in order, the report that tells most of each run. None that is dropped has more failures,
/// and if one of them is incomplete, so is the one that is kept.
[[nodiscard]] std::vector<Input> one_for_each_run(std::vector<Input> inputs);

}  // namespace proctor::cli
