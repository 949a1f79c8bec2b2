#pragma once

#include <filesystem>
#include <optional>
#include <proctor/run.hpp>
#include <span>
#include <string>
#include <vector>

#include "file.hpp"

namespace proctor::history {

/// What one run holds of one executable. It refers to the run's results.
struct Launch {
  Suite suite;
  Origin origin;
  TimePoint start;
  std::string run_id;
  std::vector<const Result*> results{};
  /// The end of a merge. Results from between its start and this are taken to be its own inputs.
  std::optional<TimePoint> merged_until{};
};

[[nodiscard]] Suite suite_of(const Executable& executable, const RunFacts& facts);
[[nodiscard]] Origin origin_of(const std::optional<CiBuild>& ci, std::string build);
/// Whether the result says something about a test.
[[nodiscard]] bool is_telling(const Result& result);
[[nodiscard]] std::vector<Launch> launches_of(const RunFacts& facts);

struct Recording {
  bool may_be_known = false;  ///< Leave out the results that the file has already.
  /// If set, old results are removed, but none that a window of so many days has ever wanted.
  std::optional<int> prunes_beyond{};
};

/// Adds all or nothing, and returns how many results were new. Throws `std::runtime_error`.
std::size_t record(const std::filesystem::path& path, std::span<const Launch> launches,
                   const Recording& recording);

/// Says, only once, that the run has to do without the file.
void warn_about(const std::filesystem::path& path, const std::exception& error, Run& run);

}  // namespace proctor::history
