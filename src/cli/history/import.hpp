#pragma once

#include <filesystem>
#include <optional>
#include <proctor/settings.hpp>
#include <string>
#include <vector>

#include "cli/readers/input.hpp"
#include "cli/write_reports.hpp"

namespace proctor::cli {

/// What the user says of runs: for an import in place of what their reports say, else as a filter.
struct RunChoice {
  std::optional<std::string> executable{};
  std::optional<std::string> configuration{};
  std::optional<std::string> branch{};
};

struct Imported {
  std::size_t runs = 0;
  std::size_t new_results = 0;
};

/// Adds the runs in `reports` that `file` does not have yet.
[[nodiscard]] Imported import_reports(const Paths& reports, const std::filesystem::path& file,
                                      const RunChoice& choice);

/// Does the same for `proctor merge`, if it was given `--history`. A failure is only a warning.
void record_merged_runs(const std::vector<Input>& runs, const Settings& settings, RunState& run);

}  // namespace proctor::cli
