#pragma once

#include <filesystem>
#include <map>
#include <proctor/observer.hpp>
#include <string>
#include <vector>

#include "journal/ledger_records.hpp"
#include "state/run_state.hpp"

namespace proctor {

/// Keeps on disk what `proctor recover` needs beyond the journals, in a folder that holds those
/// too. A run that cannot write to it goes on, and leaves a ledger that is seen to be cut.
class Ledger final : public Observer {
 public:
  /// Makes the folder in the results directory, and takes over the run's texts. Throws on failure.
  Ledger(RunState& run, std::vector<journal::ReportRequested> reports);
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  /// Discards, for a run that could not start.
  ~Ledger() override;

  /// Makes the folder for a host's journal.
  [[nodiscard]] std::filesystem::path make_host_folder(int host) const;
  /// Call before the host starts.
  void add_host(int host, journal::Purpose purpose);
  void note_reading(const journal::JournalRead& reading);

  void on(const Event& event, Run& run) override;
  /// Writes what is new, unless the journals say it all.
  void flush();
  /// Saves the output of the steps that have no result yet, in place of what was saved before.
  void keep(std::vector<journal::StepOutput> steps);
  /// Says that only the reports are left to write.
  void close();
  /// Removes the folder, once the reports are whole.
  void discard() const;

 private:
  struct LiveHost {
    journal::Purpose purpose{};
    std::uint64_t read = 0;
    std::uint64_t noted = 0;
  };

  void add(std::string_view entry);

  RunState* run_;
  std::filesystem::path folder_;
  std::map<int, LiveHost> hosts_;
  journal::StandingChanged standing_;
  std::size_t notes_ = 0;
  std::size_t artifacts_ = 0;
  bool has_news_ = false;
  bool has_run_all_ = false;
  std::string kept_output_ = journal::entry<journal::OutputSoFar>(journal::OutputSoFar{});
};

/// The first host has the run's own.
[[nodiscard]] std::filesystem::path folder_of_host(const std::filesystem::path& run_folder,
                                                   int host);

/// Takes a run's folder out of recovery's sight in one step, then removes it.
void discard_run_folder(const std::filesystem::path& folder);

}  // namespace proctor
