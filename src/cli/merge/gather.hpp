#pragma once

#include <filesystem>
#include <vector>

#include "cli/readers/input.hpp"
#include "cli/write_reports.hpp"

namespace proctor::cli {

struct Gathered {
  /// One for each run. Their attachments are files that exist, and are safe to copy.
  std::vector<Input> runs;
  std::size_t reports = 0;  ///< All that were read.
  Paths others;             ///< XML and JSON files in the directories that are no reports.
  Paths unread_failures;    ///< Those of them that tell of a failed test.
};

/// Reads the reports that `arguments` name or hold, but for `outputs`. Throws `InputError` with a
/// line for each that is unreadable or holds none, and `UsageError` if an output would replace one.
[[nodiscard]] Gathered gather(const Paths& arguments, const Paths& outputs, RunState& store);

}  // namespace proctor::cli
