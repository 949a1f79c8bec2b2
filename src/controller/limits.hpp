#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

/// The controller's own waits and places, which MTP's variables can change.
namespace proctor::limits {

/// How long a cancelled host may take to end by itself.
inline constexpr std::chrono::seconds cancel_grace{2};

/// The least time limit for a host's start.
inline constexpr std::chrono::seconds start_up{10};

/// When to write down the evidence, shortly before Bazel's `TEST_TIMEOUT` kills the run.
[[nodiscard]] std::optional<std::chrono::milliseconds> outer_deadline();
/// How long a crashing host waits for a controller that does not answer.
[[nodiscard]] std::chrono::milliseconds crash_wait();
/// How long a cancelled controller may take to finish its reports.
[[nodiscard]] std::chrono::seconds shutdown();
/// Where hosts' directories go in a run that has no results directory.
[[nodiscard]] std::filesystem::path scratch_directory();

}  // namespace proctor::limits
