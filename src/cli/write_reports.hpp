#pragma once

#include <filesystem>
#include <vector>

#include "state/run_state.hpp"

namespace proctor::cli {

using Paths = std::vector<std::filesystem::path>;

/// Whether the command can write the reports of the extension with this name.
[[nodiscard]] bool has_writer(std::string_view extension);

/// Throws `UsageError` unless the ending of each path names a format, and no two are the same.
void check_report_paths(const Paths& paths);

/// Gives a run that was put together from files the verdict that its results call for.
void judge_by_results(RunState& run);

/// Writes a run that has its verdict, through the extension that each path's ending names, and
/// adds the reports to its facts. Throws if one cannot be written.
void write_reports(RunState& run, const Paths& paths);

}  // namespace proctor::cli
