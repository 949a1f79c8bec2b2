#include "controller/host_monitor.hpp"

#include <array>
#include <system_error>

#include "os/descendants.hpp"
#include "os/held_process.hpp"

namespace proctor {
namespace {

/// The one line in which a sanitizer sums up its report, if `output` has it.
std::string sanitizer_summary(std::string_view output) {
  const std::size_t start = output.rfind("SUMMARY: ");
  if (start == std::string_view::npos) return {};
  const std::string_view line = output.substr(start, output.find('\n', start) - start);
  return line.find("Sanitizer") == std::string_view::npos ? "" : "\n" + std::string{line};
}

void read_crash_stack(Process& process, Evidence& evidence, Run& run) {
  if (!evidence.stack.empty()) return;
  try {
    const auto threads = process.stacks();
    if (!threads.empty() && threads.front().crashed) evidence.stack = threads.front().frames;
  } catch (const std::exception& error) {
    run.add_note(Severity::information, std::string{"The crash has no stack: "} + error.what());
  }
}

void put_first(Result& result, std::string cause) {
  auto& failures = result.edit_evidence().failures;
  failures.insert(failures.begin(), {.message = std::move(cause)});
}

}  // namespace

HostMonitor::HostMonitor(RunState& run, Console& console, const Plan& plan)
    : run_{&run},
      console_{&console},
      ledger_{plan.ledger},
      journal_path_{plan.directory / journal::file_name},
      journal_is_kept_{!plan.directory.empty()},
      journal_{journal::Reader::create(
          os::duplicate_high((journal_is_kept_ ? os::create_file(journal_path_, 0600)
                                               : os::create_memory_file("proctor-journal"))
                                 .get()))},
      streams_{open_streams(plan)},
      timeline_{run,
                streams_,
                {.host = plan.number,
                 .has_framework_console = plan.orders.shows_framework_console,
                 .fails_on_sanitizer_report = plan.fails_on_sanitizer_report,
                 .hooks = plan.hooks}},
      number_{plan.number},
      death_ends_run_{plan.death_ends_run},
      takes_assignments_{!plan.orders.desk.empty()} {
  if (!journal_is_kept_) journal_path_ = os::path_of_descriptor(journal_.file().get());
  if (ledger_ != nullptr) ledger_->add_host(number_, plan.purpose);
}

std::vector<CapturedStream> HostMonitor::open_streams(const Plan& plan) {
  std::vector<CapturedStream> streams;
  for (std::size_t index = 0; index < stream_count(plan.orders.capture); ++index) {
    CapturedStream::Relay relay;
    if (plan.orders.shows_framework_console) {
      relay = [console = console_, index](std::string_view text) {
        index == 0 ? console->relay(text) : console->relay_error(text);
      };
    }
    streams.emplace_back(plan.in_process ? os::Channel::file() : os::Channel::pipe(), index,
                         journal_, std::move(relay));
  }
  return streams;
}

int HostMonitor::host_descriptor(int standard) {
  if (streams_.empty()) return standard;
  return (standard == 1 ? streams_.front() : streams_.back()).channel().host_end();
}

HostLink HostMonitor::link() const {
  return {.journal = os::duplicate_high(journal_.file().get()), .journal_path = journal_path_};
}

void HostMonitor::host_has_started() {
  for (CapturedStream& stream : streams_) {
    pipes_.push_back(os::identify(stream.channel().host_end()));
    stream.channel().close_host_end();
  }
}

void HostMonitor::apply(const journal::Record& record) {
  if (has_timed_out_) return;
  timeline_.apply(record);
  if (const auto* ended = std::get_if<journal::CopyEnded>(&record)) {
    const auto status =
        ended->signal != 0 ? ExitStatus{Signalled{ended->signal}} : Exited{ended->exit_code};
    if (!judge({ended->pid, status, ended->ended_by_sanitizer, ended->has_crashed})) {
      has_lost_copy_ = true;
    }
    was_held_ = false;
    timeline_.await_next_copy();
  }
}

void HostMonitor::note_reading(bool is_final) {
  if (ledger_ != nullptr) ledger_->note_reading({number_, journal_.offset(), is_final});
}

HostMonitor::Progress HostMonitor::read_some() {
  constexpr std::size_t most_records = 20'000;
  Progress progress;
  // Output first: whatever has been received before the journal is read to its end was printed
  // before any mark that is still to come, and so belongs to the step that is then current.
  std::array<std::uint64_t, 2> received{};
  for (std::size_t index = 0; index < streams_.size(); ++index) {
    progress.output_bytes += streams_[index].receive();
    received.at(index) = streams_[index].received();
  }
  while (const auto record = journal_.next()) {
    apply(*record);
    progress.is_behind = ++progress.records == most_records;
    if (progress.is_behind) break;
  }
  note_reading(false);
  if (progress.is_behind) return progress;
  for (std::size_t index = 0; index < streams_.size(); ++index) {
    streams_[index].advance_to(received.at(index));
  }
  if (!journal_is_kept_) journal_.discard_read_records();
  return progress;
}

void HostMonitor::read_all() {
  while (const auto record = journal_.next()) apply(*record);
  note_reading(false);
  // Not to the end of the pipe: a process that the host left behind may never stop writing.
  for (CapturedStream& stream : streams_) stream.advance_to(stream.written());
}

void HostMonitor::add_open_pipes(std::vector<int>& pipes) {
  for (CapturedStream& stream : streams_) {
    stream.channel().check_for_end();
    pipes.push_back(stream.channel().readable_end());
  }
}

void HostMonitor::examine_if_held(int pid) {
  if (!run_->holds_crashes() || journal_.header().hold != journal::Hold::waiting) return;
  read_all();
  if (has_timed_out_ || std::exchange(was_held_, true)) return;
  // Read again: the notice was stored before the flag, but may have been copied before it too.
  const journal::Header header = journal_.header();
  if (header.copy != 0 && os::look_up(header.copy).parent == pid) pid = header.copy;
  std::unique_ptr<Process> process = os::examine(pid, header.notice);
  run_->emit(HostHeld{*process, timeline_.evidence()});
  if (run_->needs(Need::crash_stack)) read_crash_stack(*process, timeline_.evidence(), *run_);
  process.reset();
  journal_.release_host();
}

std::uint32_t HostMonitor::allow(std::uint32_t tests) {
  journal_.allow(tests);
  return journal_.header().claimed;
}

void HostMonitor::time_out(std::string cause) {
  has_timed_out_ = true;
  Result result = timeline_.interrupt(Outcome::timed_out);
  put_first(result, std::move(cause));
  timeline_.add(timeline_.charge_to_lone_test(std::move(result)));
  note_reading(true);
}

bool HostMonitor::ended_well(const Exit& exit) const {
  const auto* exited = std::get_if<Exited>(&exit.status);
  const auto framework_code = timeline_.framework_exit_code();
  if (exited == nullptr || !framework_code || journal_.is_at_damage() || exit.by_sanitizer) {
    return false;
  }
  // One thread crashed, and another called `_exit` while it waited to be examined.
  if (exit.has_crashed) return false;
  if (exited->code == 0) return true;
  if (const auto announced = timeline_.announced_exit_code()) {
    return *announced == exited->code &&
           (exited->code == *framework_code ||
            (timeline_.has_failures() && !run_->needs(Need::own_exit_code)));
  }
  // `exit` did not run to its end. Either `main` chose `_exit`, or a check such as GoogleMock's for
  // leaked mocks did, and said why.
  return exited->code == *framework_code && !timeline_.step_has_output();
}

bool HostMonitor::finish(int pid, const ExitStatus& status) {
  read_all();
  if (has_timed_out_) return false;
  const journal::Header header = journal_.header();
  const bool is_orderly =
      judge({pid, status, header.ended_by_sanitizer != 0, header.notice.signal != 0});
  note_reading(true);
  return is_orderly;
}

bool HostMonitor::judge(const Exit& exit) {
  Troubles& troubles = run_->troubles();
  const auto* exited = std::get_if<Exited>(&exit.status);
  if (!troubles.host_status && (exited == nullptr || exited->code != 0)) {
    troubles.host_status = exit.status;
  }
  if (!troubles.refusal.empty()) return false;

  if (!ended_well(exit)) {
    if (troubles.cancellation.empty() || was_held_) {
      blame(exit);
      return false;
    }
    Result result = timeline_.interrupt(Outcome::cancelled);
    // Of many hosts, most would only say that they were between two tests.
    if (takes_assignments_ && result.test.is_phase && result.evidence().failures.empty() &&
        result.evidence().stack.empty()) {
      return false;
    }
    put_first(result, "The run was cancelled " + troubles.cancellation + ".");
    timeline_.add(std::move(result));
    return false;
  }
  troubles.failed_at_exit = troubles.failed_at_exit || timeline_.step_has_failures();
  timeline_.end();
  if (const int code = timeline_.framework_exit_code().value_or(0);
      code != 0 && !timeline_.has_failures()) {
    troubles.session_failed = true;
    run_->mark_incomplete("The framework ended the run with code " + std::to_string(code) +
                          ", although no test failed.");
  }
  return true;
}

void HostMonitor::blame(const Exit& exit) {
  const journal::Header header = journal_.header();
  const bool finished_its_tests = timeline_.framework_exit_code().has_value();
  std::string cause =
      "The test host (pid " + std::to_string(exit.pid) + ") " + describe(exit.status);
  if (exit.by_sanitizer) cause += " after a sanitizer's report";
  cause += finished_its_tests ? ", once its tests had run." : " in " + timeline_.activity() + ".";
  if (header.write_error != 0) {
    cause +=
        " It could not write its journal: " + std::generic_category().message(header.write_error) +
        ".";
  } else if (journal_.is_at_damage()) {
    cause += " Its journal is damaged at byte " + std::to_string(journal_.offset()) +
             ", so what it did from there on is unknown.";
  }
  if (death_ends_run_ && !finished_its_tests) run_->mark_incomplete(cause);

  Result result = timeline_.interrupt(Outcome::errored);
  const std::string output =
      run_->read(result.evidence().standard_output) + run_->read(result.evidence().standard_error);
  // Outside a test, what the process printed is all there is to go on.
  const bool shows_output = result.test.is_phase && !output.empty();
  put_first(result, cause + (shows_output ? "\n" + output : sanitizer_summary(output)));
  result = timeline_.charge_to_lone_test(std::move(result));
  run_->emit(HostDied{exit.pid, exit.status, was_held_, result});
  timeline_.add(std::move(result));
}

void HostMonitor::keep_relaying() {
  for (std::size_t index = 0; index < streams_.size(); ++index) {
    streams_[index].channel().keep_relaying_to(index == 0 ? console_->output() : console_->error());
  }
}

}  // namespace proctor
