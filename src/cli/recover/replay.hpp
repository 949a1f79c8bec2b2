#pragma once

#include <filesystem>
#include <vector>

#include "cli/recover/remains.hpp"

namespace proctor::cli {

/// What a host's journal adds to the ledger.
struct Replayed {
  std::vector<Result> finished;
  /// The step that was running, as failed. Its duration is left to the caller.
  std::optional<Result> running;
  TimePoint first_time = TimePoint::max();
  TimePoint last_time{};
};

/// Notes, files and planned tests go to `run`, and damage to `remains`.
[[nodiscard]] Replayed replay_journal(const std::filesystem::path& path, int host, Remains& remains,
                                      RunState& run);

}  // namespace proctor::cli
