#pragma once

#include <vector>

#include "settings/arguments.hpp"
#include "settings/state.hpp"

namespace proctor {

/// Joins the uses of each option and checks its values. Throws `UsageError`.
[[nodiscard]] Layer read_command_line(std::vector<TypedOption> typed);

}  // namespace proctor
