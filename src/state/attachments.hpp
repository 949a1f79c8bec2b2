#pragma once

#include <filesystem>

#include "journal/records.hpp"
#include "state/run_state.hpp"

namespace proctor {

/// Where the hosts of a run put what its tests attach: two levels below the results directory.
[[nodiscard]] std::filesystem::path attachment_folder(const RunFacts& facts);

/// Gives the file to `test`, or to the run if that is null; or else warns that there is none.
void take_attachment(RunState& run, const journal::FileAttached& record, Result* test);

}  // namespace proctor
