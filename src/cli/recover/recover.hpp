#pragma once

#include <filesystem>

namespace proctor::cli {

/// Rebuilds the reports of each killed run below `directory`. If one cannot be recovered, throws
/// once the others are.
void recover_runs(const std::filesystem::path& directory);

}  // namespace proctor::cli
