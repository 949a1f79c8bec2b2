#pragma once

#include <filesystem>
#include <proctor/process.hpp>
#include <vector>

#include "controller/captured_stream.hpp"
#include "controller/timeline.hpp"
#include "host/host_state.hpp"
#include "host/orders.hpp"
#include "journal/reader.hpp"
#include "state/run_state.hpp"
#include "terminal/console.hpp"

namespace proctor {

/// Follows one host through its journal and its output, and judges how it ended.
class HostMonitor {
 public:
  struct Plan {
    int number = 0;
    const Orders& orders;
    /// Holds the journal. If empty, the journal lives in memory and dies with the run.
    std::filesystem::path directory;
    bool in_process = false;
  };
  HostMonitor(RunState& run, Console& console, const Plan& plan);
  HostMonitor(const HostMonitor&) = delete;
  HostMonitor& operator=(const HostMonitor&) = delete;
  ~HostMonitor() = default;

  /// What the host's descriptor 1 or 2 must be.
  [[nodiscard]] int host_descriptor(int standard);
  [[nodiscard]] HostLink link() const;
  void host_has_started();

  struct Progress {
    std::size_t records = 0;
    std::size_t output_bytes = 0;
    bool is_behind = false;
  };
  /// Takes in a bounded share of what the host has written.
  Progress read_some();
  /// Takes in all that the host has written so far.
  void read_all();
  /// Pipes that may still bring output.
  [[nodiscard]] std::vector<int> open_pipes();

  /// If the host has crashed and waits, shows it to the observers and lets it die.
  void examine_if_held(int pid);
  /// Call once the host is gone. Returns whether it ended in good order.
  bool finish(int pid, const ExitStatus& status);
  /// Lets processes that outlive the run go on printing to the console.
  void keep_relaying();

  [[nodiscard]] Timeline& timeline() { return timeline_; }

 private:
  [[nodiscard]] std::vector<CapturedStream> open_streams(const Plan& plan);
  [[nodiscard]] bool ended_well(const ExitStatus& status) const;
  void blame(int pid, const ExitStatus& status);

  RunState* run_;
  Console* console_;
  std::filesystem::path journal_path_;
  bool journal_is_kept_;
  journal::Reader journal_;
  std::vector<CapturedStream> streams_;
  Timeline timeline_;
  bool was_held_ = false;
};

}  // namespace proctor
