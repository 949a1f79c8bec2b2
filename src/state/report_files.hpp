#pragma once

#include <chrono>
#include <filesystem>
#include <proctor/observer.hpp>
#include <string>
#include <vector>

#include "journal/ledger_records.hpp"
#include "state/run_state.hpp"

namespace proctor {

/// Keeps each report's file valid from before the first test to the end of the run.
class ReportFiles {
 public:
  explicit ReportFiles(RunState& run) : run_{&run} {}

  /// `producer` names the extension.
  void add(std::filesystem::path path, Report& report, std::string_view producer);
  [[nodiscard]] bool empty() const { return files_.empty(); }
  [[nodiscard]] std::vector<journal::ReportRequested> requested() const;

  /// Replaces an earlier run's reports with incomplete ones. Throws if that fails.
  void begin();
  /// Brings the incomplete reports up to date if that is due. `activity` is what the host is doing.
  void refresh_if_due(const std::string& activity);
  [[nodiscard]] bool is_due() const;
  /// Writes the incomplete reports now. Failures wait for `finish`.
  void refresh(const std::string& reason);
  /// Writes the final reports. Returns whether all of them were written.
  bool finish();

 private:
  using Clock = std::chrono::steady_clock;
  struct File {
    std::filesystem::path path;
    Report* report;
    std::string_view producer;
    bool existed = false;
  };

  void write(const File& file) const;

  RunState* run_;
  std::vector<File> files_;
  Clock::time_point last_refresh_;
  std::string last_activity_;
  std::size_t last_total_ = 0;
  Clock::duration cost_per_result_ = std::chrono::microseconds{1};
};

}  // namespace proctor
