#pragma once

#include <filesystem>
#include <proctor/process.hpp>
#include <vector>

#include "controller/captured_stream.hpp"
#include "controller/ledger.hpp"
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
    bool death_ends_run = true;
    bool fails_on_sanitizer_report = false;
    Timeline::Hooks hooks{};
    journal::Purpose purpose{};
    Ledger* ledger = nullptr;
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
  /// Those that may still bring output.
  void add_open_pipes(std::vector<int>& pipes);

  /// If the host has crashed and waits, shows it to the observers and lets it die.
  void examine_if_held(int pid);
  /// Call once the host is gone. Returns whether it ended in good order.
  bool finish(int pid, const ExitStatus& status);
  /// Fails the running step as timed out. Whatever the host does afterwards is ignored.
  void time_out(std::string cause);
  /// Whether a forked copy has ended badly since the last call.
  [[nodiscard]] bool take_lost_copy() { return std::exchange(has_lost_copy_, false); }
  /// The forked copy that runs the tests now, as the host claims; zero if there is none.
  [[nodiscard]] int copy() const { return journal_.header().copy; }
  /// Lets the host start only the first `tests` of its assignment. Returns how many it may have
  /// started regardless.
  std::uint32_t allow(std::uint32_t tests);
  [[nodiscard]] std::vector<os::FileIdentity> pipes() const { return pipes_; }
  /// Lets processes that outlive the run go on printing to the console.
  void keep_relaying();

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] Timeline& timeline() { return timeline_; }

 private:
  [[nodiscard]] std::vector<CapturedStream> open_streams(const Plan& plan);
  struct Exit {
    int pid = 0;
    ExitStatus status;
    bool by_sanitizer = false;
    bool has_crashed = false;
  };
  void apply(const journal::Record& record);
  void note_reading(bool is_final);
  bool judge(const Exit& exit);
  [[nodiscard]] bool ended_well(const Exit& exit) const;
  void blame(const Exit& exit);

  RunState* run_;
  Console* console_;
  Ledger* ledger_;
  std::filesystem::path journal_path_;
  bool journal_is_kept_;
  journal::Reader journal_;
  std::vector<CapturedStream> streams_;
  Timeline timeline_;
  std::vector<os::FileIdentity> pipes_;
  int number_;
  bool death_ends_run_;
  bool takes_assignments_;
  bool was_held_ = false;
  bool has_lost_copy_ = false;
  bool has_timed_out_ = false;
};

}  // namespace proctor
