#pragma once

#include <string>
#include <vector>

#include "support/command.hpp"

namespace support {

/// "OUTCOME Suite.Test" for each test that ran, in order, with a TRX's names for the outcomes.
using Verdicts = std::vector<std::string>;

/// As GoogleTest's console gives them.
[[nodiscard]] Verdicts verdicts_on_console(const Finished& run);

/// As the run's TRX gives them, less what GoogleTest's `console` has no line for: phases, and
/// tests that were passed over.
[[nodiscard]] Verdicts verdicts_in_report(const Finished& run, const Verdicts& console);

}  // namespace support
