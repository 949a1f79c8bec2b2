#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "controller/host_monitor.hpp"
#include "controller/plugins.hpp"
#include "controller/scratch.hpp"
#include "host/orders.hpp"
#include "settings/load.hpp"
#include "state/report_files.hpp"
#include "state/run_state.hpp"
#include "state/verdict.hpp"
#include "terminal/console.hpp"

namespace proctor {

/// Where the tests run.
enum class Placement : std::uint8_t {
  hosts,
  in_process,
  under_debugger,  ///< In process, with output and signals left alone.
};

/// Owns a run from its first report to its exit code, wherever its tests run.
class Controller {
 public:
  /// Attaches the extensions and replaces the earlier reports. Throws if the run cannot start.
  Controller(const Invocation& invocation, std::string program, LoadedSettings loaded,
             Placement placement, Console console);

  /// For a host that runs what the user selected.
  [[nodiscard]] Orders orders() const;
  /// A directory for the next host to share. Unless `is_required`, it is made, and not empty, only
  /// when the run has evidence to keep on disk.
  [[nodiscard]] std::filesystem::path make_host_directory(bool is_required);
  /// Completes the plan from the settings.
  [[nodiscard]] std::unique_ptr<HostMonitor> monitor(HostMonitor::Plan plan);
  /// Gives observers their tick, and refreshes the reports, if it is time.
  void keep_time(std::span<HostMonitor* const> monitors);
  /// Puts what is new in the ledger, if the run has one.
  void flush_ledger();
  /// Writes the reports and the summary.
  [[nodiscard]] Conclusion finish();

  [[nodiscard]] const LoadedSettings& loaded() const { return loaded_; }
  [[nodiscard]] const Settings& settings() const { return loaded_.settings; }
  [[nodiscard]] RunState& run() { return run_; }
  [[nodiscard]] Console& console() { return console_; }
  [[nodiscard]] ReportFiles& reports() { return reports_; }
  [[nodiscard]] Scratch& scratch() { return scratch_; }
  [[nodiscard]] const Plugins& plugins() const { return plugins_; }

 private:
  void add_console();
  void prepare_results_directory();
  /// Sets the verdict. Each step of finishing can fail, and so change it.
  Conclusion judge_run();

  LoadedSettings loaded_;
  Placement placement_;
  Console console_;
  int seed_;
  RunState run_;
  ReportFiles reports_{run_};
  Plugins plugins_{run_, reports_};
  bool keeps_evidence_ = false;
  std::unique_ptr<Ledger> ledger_;
  Scratch scratch_;
  int host_count_ = 0;
  std::chrono::steady_clock::time_point last_tick_ = std::chrono::steady_clock::now();
};

}  // namespace proctor
