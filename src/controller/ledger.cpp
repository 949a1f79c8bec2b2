#include "controller/ledger.hpp"

#include <proctor/output.hpp>
#include <system_error>

#include "journal/layout.hpp"

namespace proctor {

Ledger::Ledger(RunState& run, std::vector<journal::ReportRequested> reports)
    : run_{&run},
      folder_{
          os::create_private_directory(run.facts().results_directory, journal::run_folder_prefix)} {
  const RunFacts& facts = run.facts();
  journal::RunOpened opening{.facts = {.id = facts.id,
                                       .start = facts.start,
                                       .machine = facts.machine,
                                       .user = facts.user,
                                       .configuration = facts.configuration,
                                       .results_directory = facts.results_directory},
                             .executable = facts.executables.front(),
                             .shard = facts.shard.value_or(Shard{0, 0}),
                             .reports = std::move(reports)};
  os::Fd file = os::duplicate_high(os::create_file(folder_ / journal::ledger_name, 0600).get());
  // Where there are no locks, recovery fails to take one too, and says so.
  os::wait_for_lock(file.get());
  run.texts().keep_in_ledger(std::move(file));
  add(journal::entry<journal::RunOpened>(opening));
  flush();
}

Ledger::~Ledger() { discard(); }

void Ledger::discard() const { discard_run_folder(folder_); }

std::filesystem::path Ledger::make_host_folder(int host) const {
  auto folder = folder_of_host(folder_, host);
  // A test may have emptied the results directory.
  if (host != 1) std::filesystem::create_directories(folder);
  return folder;
}

void Ledger::add_host(int host, journal::Purpose purpose) {
  hosts_[host].purpose = purpose;
  if (purpose == journal::Purpose::first_attempts) return;
  add(journal::entry<journal::HostPurposed>(journal::HostPurposed{host, purpose}));
  flush();
}

void Ledger::note_reading(const journal::JournalRead& reading) {
  const auto host = hosts_.find(reading.host);
  if (host == hosts_.end()) return;
  host->second.read = reading.offset;
  if (!reading.is_final) return;
  hosts_.erase(host);
  add(journal::entry<journal::JournalRead>(reading));
}

void Ledger::on(const Event& event, Run& /*run*/) {
  const auto* added = std::get_if<ResultAdded>(&event);
  if (added == nullptr || has_run_all_) return;
  const Result& result = added->result;
  const auto host = hosts_.find(result.host);
  if (!result.has_evidence() && !is_failure(result.outcome) && host != hosts_.end() &&
      host->second.purpose == journal::Purpose::first_attempts) {
    return;  // Its journal says it all.
  }
  if (added->is_replacement && !result.was_retried()) {
    add(journal::entry<journal::ResultSuperseded>(result.test.uid));
  }
  for (const Result& attempt : result.evidence().earlier_attempts) {
    add(journal::entry<journal::ResultConcluded>(attempt, false));
  }
  add(journal::entry<journal::ResultConcluded>(result, true));
}

void Ledger::add(std::string_view entry) {
  run_->texts().add_entry(entry);
  has_news_ = true;
}

void Ledger::flush() {
  const RunFacts& facts = run_->facts();
  while (notes_ < facts.notes.size()) {
    add(journal::entry<journal::NoteKept>(journal::NoteKept{facts.notes[notes_++]}));
  }
  while (artifacts_ < facts.artifacts.size()) {
    add(journal::entry<journal::ArtifactKept>(facts.artifacts[artifacts_++]));
  }
  if (journal::StandingChanged now{facts.counts.planned, facts.incomplete, has_run_all_};
      now != standing_) {
    standing_ = std::move(now);
    add(journal::entry<journal::StandingChanged>(standing_));
  }
  if (!has_news_) return;
  for (auto& [number, host] : hosts_) {
    if (std::exchange(host.noted, host.read) == host.read) continue;
    add(journal::entry<journal::JournalRead>(journal::JournalRead{number, host.read}));
  }
  run_->texts().flush();
  has_news_ = false;
}

void Ledger::keep(std::vector<journal::StepOutput> steps) {
  flush();
  const journal::OutputSoFar output{
      .elapsed = std::chrono::floor<std::chrono::seconds>(current_time() - run_->facts().start),
      .outside_tests = run_->output_outside_tests(),
      .steps = std::move(steps)};
  std::string entry = journal::entry<journal::OutputSoFar>(output);
  if (entry == kept_output_) return;
  std::string bytes = journal::start_of_file(journal::ledger_magic);
  journal::append_record(bytes, 0, entry);
  bytes.replace(offsetof(journal::Header, end), sizeof(std::uint64_t),
                journal::encoded(std::uint64_t{bytes.size()}));
  kept_output_ = std::move(entry);
  // Writing would bring back a folder that a test has removed.
  if (std::error_code ignored; !is_directory(folder_, ignored)) return;
  try {
    replace_file(folder_ / journal::unfinished_name, [&](Output& file) { file << bytes; });
  } catch (const std::system_error&) {
    kept_output_.clear();  // There may be room later.
  }
}

void Ledger::close() {
  has_run_all_ = true;
  flush();
}

std::filesystem::path folder_of_host(const std::filesystem::path& run_folder, int host) {
  return host == 1 ? run_folder : run_folder / std::to_string(host);
}

void discard_run_folder(const std::filesystem::path& folder) {
  const std::filesystem::path spent = folder.native() + ".spent";
  std::error_code error;
  std::filesystem::rename(folder, spent, error);
  std::filesystem::remove_all(error ? folder : spent, error);
}

}  // namespace proctor
