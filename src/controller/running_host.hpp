#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <proctor/launcher.hpp>
#include <vector>

#include "controller/host_monitor.hpp"
#include "host/desk.hpp"
#include "os/descendants.hpp"

namespace proctor {

/// A host that has been started, as the controller holds it.
struct RunningHost {
  int number = 0;
  /// For one that takes assignments: holds its desk and its `TEST_TMPDIR`.
  std::filesystem::path scratch{};
  std::optional<Desk> desk{};
  std::unique_ptr<HostMonitor> monitor{};
  std::unique_ptr<HostProcess> process{};
  /// Processes that are to end with it, although they may bear no mark of it.
  std::vector<os::Relative> doomed{};
  bool has_ended = false;
  bool ended_well = false;

  // The clock of its current test or phase, which stands still while the process is stopped.
  std::uint64_t timed_step = 0;
  Duration counted{};
  Duration uncounted{};
  std::optional<Duration> limit{};
  bool knows_limit = false;
};

}  // namespace proctor
