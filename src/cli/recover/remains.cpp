#include "cli/recover/remains.hpp"

#include <proctor/guid.hpp>

#include "state/judgement.hpp"

namespace proctor::cli {
namespace {

class LedgerReading {
 public:
  LedgerReading(Remains& remains, RunState& run) : remains_{remains}, run_{run} {}

  void operator()(journal::RunOpened& entry) {
    RunFacts& facts = run_.edit_facts();
    remains_.original_directory =
        std::exchange(entry.facts.results_directory, facts.results_directory);
    remains_.reports = std::move(entry.reports);
    // Results point to the executable, so it must stay where it is.
    entry.facts.executables = std::move(facts.executables);
    facts = std::move(entry.facts);
    facts.executables.front() = std::move(entry.executable);
    if (entry.shard.count > 0) facts.shard = entry.shard;
  }

  void operator()(journal::ResultConcluded& entry) {
    Result& result = entry.result;
    result.test.executable = &run_.facts().executables.front();
    result.test.suite = run_.intern(result.test.suite);
    result.test.file = run_.intern(result.test.file);
    restore_standing(result.edit_evidence());
    remains_.concluded.insert(key_of(result));
    if (!entry.is_last_attempt) return attempts_.push_back(std::move(result));

    const AttemptKey first = key_of(attempts_.empty() ? result : attempts_.front());
    const auto earlier = attempts_.empty() ? places_.end() : places_.find(first);
    result.edit_evidence().earlier_attempts = std::exchange(attempts_, {});
    if (earlier != places_.end()) {
      remains_.results[earlier->second] = std::move(result);
    } else {
      if (is_failure(result.outcome)) places_[first] = remains_.results.size();
      remains_.results.push_back(std::move(result));
    }
  }

  void operator()(journal::ResultSuperseded& entry) { remains_.superseded.emplace(entry.uid); }
  void operator()(journal::TextKept& /*entry*/) {}
  void operator()(journal::HostPurposed& entry) {
    remains_.hosts[entry.host].purpose = entry.purpose;
  }
  void operator()(journal::JournalRead& entry) { remains_.hosts[entry.host].reading = entry; }
  void operator()(journal::NoteKept& entry) { remains_.notes.push_back(std::move(entry.note)); }
  void operator()(journal::ArtifactKept& entry) {
    remains_.artifacts.push_back(std::move(entry.artifact));
  }
  void operator()(journal::StandingChanged& entry) { remains_.standing = std::move(entry); }
  void operator()(journal::OutputSoFar& entry) { remains_.output = std::move(entry); }

  void read(StoredFile& file) {
    while (auto entry = file.next<journal::Entry>()) std::visit(*this, *entry);
    if (std::string damage = file.damage(); !damage.empty()) {
      remains_.damage.push_back(std::move(damage));
    }
  }

 private:
  Remains& remains_;
  RunState& run_;
  std::vector<Result> attempts_;
  std::map<AttemptKey, std::size_t> places_;  ///< Of the failed results, by their first attempts.
};

}  // namespace

Remains read_remains(StoredFile& ledger, const std::filesystem::path& folder, RunState& run) {
  // These stand if the ledger's first entry is lost. The id is the same at each recovery.
  run.edit_facts() = {.id = std::string{GuidText{Guid::of_test(folder.filename().string())}},
                      .results_directory = folder.parent_path(),
                      .executables = {{.name = "unknown"}}};
  Remains remains;
  LedgerReading reading{remains, run};
  reading.read(ledger);
  run.texts().adopt(os::duplicate_high(ledger.file().get()), ledger.offset());
  if (const auto path = folder / journal::unfinished_name; is_regular_file(path)) {
    StoredFile unfinished{os::open_to_read(path), path, journal::ledger_magic};
    reading.read(unfinished);
  }
  return remains;
}

}  // namespace proctor::cli
