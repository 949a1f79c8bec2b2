#include "cli/recover/rebuild.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/recover/places.hpp"
#include "cli/recover/replay.hpp"
#include "controller/ledger.hpp"

namespace proctor::cli {
namespace {

TimePoint end_of(const Result& result) { return result.start + result.duration; }

TimePoint first_end_of(const Result& result) {
  return end_of(result.was_retried() ? result.evidence().earlier_attempts.front() : result);
}

class Rebuilding {
 public:
  Rebuilding(Remains& remains, RunState& run)
      : remains_{remains}, run_{run}, facts_{run.edit_facts()} {}

  void rebuild(const std::filesystem::path& folder) {
    run_.require(Need::results);
    facts_.finish = facts_.start + remains_.output.elapsed;
    find_artifacts(remains_, facts_);
    for (const auto& [host, journal] : find_journals(folder)) {
      take(replay_journal(journal, host, remains_, run_), remains_.hosts[host].purpose);
    }
    if (facts_.start == TimePoint{}) facts_.start = facts_.finish;
    add_results();
    join_notes_and_artifacts();
    facts_.counts.planned = std::max<std::size_t>(facts_.counts.planned, remains_.standing.planned);
    run_.add_output_outside_tests(remains_.output.outside_tests);
    run_.mark_incomplete(reason());
    const TimePoint finish = facts_.finish;
    run_.close();
    facts_.finish = finish;
    for (Result& result : facts_.results) result.start = std::min(result.start, finish);
  }

 private:
  /// By host, with those that should be there and are not.
  [[nodiscard]] std::map<int, std::filesystem::path> find_journals(
      const std::filesystem::path& folder) const {
    std::map<int, std::filesystem::path> journals;
    const auto known = remains_.hosts.empty() ? 0 : remains_.hosts.rbegin()->first;
    const auto entries = std::distance(std::filesystem::directory_iterator{folder}, {});
    for (int host = 1; host <= std::max<std::int64_t>(known, entries); ++host) {
      auto path = folder_of_host(folder, host) / journal::file_name;
      if (host <= known || exists(path)) journals[host] = std::move(path);
    }
    return journals;
  }

  void take(Replayed host, journal::Purpose purpose) {
    facts_.finish = std::max(facts_.finish, host.last_time);
    if (facts_.start == TimePoint{} && host.last_time != TimePoint{})
      facts_.start = host.first_time;
    for (Result& result : host.finished) {
      if (purpose == journal::Purpose::trials) {
        ++trials_;
        if (is_failure(result.outcome)) ++failed_trials_[result.test.uid];
      } else if (purpose == journal::Purpose::retries && !result.test.is_phase) {
        retries_.push_back(std::move(result));
      } else {
        remains_.results.push_back(std::move(result));
      }
    }
    if (host.running) running_.emplace_back(std::move(*host.running), purpose);
  }

  void add_results() {
    for (const Result& result : remains_.results) {
      facts_.finish = std::max(facts_.finish, end_of(result));
    }
    std::ranges::stable_sort(remains_.results, {}, first_end_of);
    for (Result& result : remains_.results) {
      const auto superseded = remains_.superseded.find(result.test.uid);
      if (superseded == remains_.superseded.end() || is_failure(result.outcome)) {
        run_.add_result(std::move(result));
      } else {
        remains_.superseded.erase(superseded);
      }
    }
    std::ranges::stable_sort(retries_, {}, end_of);
    for (Result& attempt : retries_) add_retry(std::move(attempt));
    for (auto& [step, purpose] : running_) {
      step.start = std::min(step.start, facts_.finish);
      step.duration = facts_.finish - step.start;
      if (purpose == journal::Purpose::retries && !step.test.is_phase) {
        add_retry(std::move(step));
      } else {
        // A trial is not one of the planned tests.
        if (purpose == journal::Purpose::trials && !step.test.is_phase) ++remains_.standing.planned;
        run_.add_result(std::move(step));
      }
    }
  }

  void add_retry(Result attempt) {
    // A repeated test has several results, and each has its turn, the failures first.
    const auto turn_of = [&](std::size_t index) {
      const Result& result = facts_.results[index];
      return std::pair{!is_failure(result.outcome), result.evidence().earlier_attempts.size()};
    };
    std::optional<std::size_t> place;
    for (std::size_t index = 0; index < facts_.results.size(); ++index) {
      if (facts_.results[index].test.uid != attempt.test.uid) continue;
      if (!place || turn_of(index) < turn_of(*place)) place = index;
    }
    if (!place) return run_.add_result(std::move(attempt));
    if (is_telling_retry(facts_.results[*place], attempt))
      run_.add_attempt(*place, std::move(attempt));
  }

  /// The journals gave most of the ledger's once more.
  void join_notes_and_artifacts() {
    std::set<std::string> known;
    for (const Note& note : remains_.notes) known.insert(note.text);
    for (const Artifact& artifact : remains_.artifacts) known.insert(artifact.path);
    for (Note& note : std::exchange(facts_.notes, std::move(remains_.notes))) {
      if (!known.contains(note.text)) add_note(note.severity, std::move(note.text));
    }
    for (Artifact& artifact : std::exchange(facts_.artifacts, std::move(remains_.artifacts))) {
      if (!known.contains(artifact.path)) facts_.artifacts.push_back(std::move(artifact));
    }
    for (const std::string& damage : remains_.damage) {
      add_note(Severity::warning, damage + " Results and output may be missing.");
    }
    if (trials_ == 0) return;
    std::string text =
        fmt::format("Finished trials of the driver, which are not results: {}.", trials_);
    for (const auto& [uid, count] : failed_trials_)
      text += fmt::format("\n{} failed in {}.", uid, count);
    add_note(Severity::warning, std::move(text));
  }

  void add_note(Severity severity, std::string text) {
    facts_.notes.push_back({severity, std::move(text), facts_.finish});
  }

  [[nodiscard]] std::string reason() const {
    const journal::StandingChanged& standing = remains_.standing;
    return fmt::format("{}{}The run {}. This report was recovered from its journals.",
                       standing.incomplete, standing.incomplete.empty() ? "" : " ",
                       standing.has_run_all ? "did not finish its reports" : "was killed");
  }

  Remains& remains_;
  RunState& run_;
  RunFacts& facts_;
  std::vector<Result> retries_;
  std::vector<std::pair<Result, journal::Purpose>> running_;
  std::size_t trials_ = 0;
  std::map<std::string, std::size_t> failed_trials_;
};

}  // namespace

void rebuild_run(const std::filesystem::path& folder, Remains& remains, RunState& run) {
  Rebuilding{remains, run}.rebuild(folder);
}

}  // namespace proctor::cli
