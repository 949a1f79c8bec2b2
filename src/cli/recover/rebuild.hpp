#pragma once

#include <filesystem>

#include "cli/recover/remains.hpp"

namespace proctor::cli {

/// Fills `run` from `remains` and the journals in `folder`, and closes it as incomplete.
void rebuild_run(const std::filesystem::path& folder, Remains& remains, RunState& run);

}  // namespace proctor::cli
