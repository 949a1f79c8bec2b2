#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "cli/recover/stored_file.hpp"
#include "journal/ledger_records.hpp"
#include "state/run_state.hpp"

namespace proctor::cli {

/// Tells an attempt from all others of its run.
using AttemptKey = std::tuple<int, TimePoint, std::string>;
[[nodiscard]] inline AttemptKey key_of(const Result& attempt) {
  return {attempt.host, attempt.start, attempt.test.uid};
}

/// What the controller of a killed run had learnt, as its ledger has it.
struct Remains {
  struct Host {
    journal::Purpose purpose{};
    journal::JournalRead reading{};
  };

  std::filesystem::path original_directory;
  std::vector<journal::ReportRequested> reports;
  std::map<int, Host> hosts;
  std::deque<Result> results;
  std::set<AttemptKey> concluded;         ///< Every attempt in `results`.
  std::multiset<std::string> superseded;  ///< Uids, once for each result that no longer counts.
  std::vector<Note> notes;
  std::vector<Artifact> artifacts;
  journal::StandingChanged standing;
  journal::OutputSoFar output;
  std::vector<std::string> damage;  ///< A sentence for each file.
};

/// Reads the ledger of `folder` to its end, and gives `run` its first facts and its texts.
[[nodiscard]] Remains read_remains(StoredFile& ledger, const std::filesystem::path& folder,
                                   RunState& run);

}  // namespace proctor::cli
