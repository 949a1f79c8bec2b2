#pragma once

#include <vector>

#include "settings/state.hpp"

namespace proctor {

/// Joins layers, given nearest first. The nearest wins for each key, and between two options that
/// conflict. What was turned off is left out. Throws `UsageError` for a conflict within one layer,
/// and for an option without the one that it needs.
[[nodiscard]] Layer merge(std::vector<Layer> layers);

}  // namespace proctor
