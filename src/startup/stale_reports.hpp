#pragma once

#include <string>

#include "settings/load.hpp"

namespace proctor {

/// For a launch that is refused: renames the earlier reports that it would have replaced, so that
/// they are not taken for its own. Returns a line for each, to follow the error.
[[nodiscard]] std::string set_stale_reports_aside(const Invocation& invocation);

}  // namespace proctor
