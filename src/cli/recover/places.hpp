#pragma once

// A results directory may have been moved, or have come from another machine. So its ledger is not
// trusted to name files outside it.

#include <filesystem>

#include "cli/recover/remains.hpp"
#include "cli/write_reports.hpp"

namespace proctor::cli {

/// Gives the files that the ledger names their present paths, and warns of those that are gone.
void find_artifacts(Remains& remains, const RunFacts& facts);

/// Where to write the run's reports. None replaces a file of another run.
[[nodiscard]] Paths place_reports(const Remains& remains, RunState& run);

}  // namespace proctor::cli
