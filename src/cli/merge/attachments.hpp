#pragma once

#include <filesystem>
#include <string_view>

#include "cli/readers/input.hpp"

namespace proctor::cli {

/// Beside the outputs. Each merge has a folder of its own in it.
inline constexpr std::string_view attachment_folder = "merged-attachments";

/// Replaces each of the input's references with the real path of a regular file below the report's
/// folder, or below `directory` if that is given. Any other is dropped, with a warning in the
/// notes.
void find_attachments(Input& input, const std::filesystem::path& directory);

/// Links or copies every attachment to below `directory`, and points the run at the copies.
void bring_attachments(RunState& run, const std::filesystem::path& directory);

}  // namespace proctor::cli
