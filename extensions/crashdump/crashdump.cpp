#include <fmt/format.h>

#include <exception>
#include <functional>
#include <iterator>
#include <map>
#include <proctor/dumps.hpp>
#include <proctor/extension.hpp>

#include "crash_files.hpp"
#include "sequence_log.hpp"

namespace proctor::crashdump {
namespace {

constexpr std::string_view name = "crashdump";
constexpr std::string_view switches = "crashdump|crash-report|crash-report-if-supported";

constexpr Option dump{
    .name = "crashdump",
    .help = "If the test host crashes, show its stack and write a dump.",
};
constexpr Option report{
    .name = "crash-report",
    .help = "If the test host crashes, write the stack of every thread as JSON.",
};
constexpr Option report_if_supported{
    .name = "crash-report-if-supported",
    .help = "The same as --crash-report, on a system that supports it.",
    .conflicts = "crash-report",
};
constexpr Option type{
    .name = "crashdump-type",
    .help = "What the dump holds. Mini and Triage hold stacks; Heap and Full add memory.",
    .takes = Takes::choice,
    .choices = "Mini|Heap|Triage|Full",
    .fallback = "Mini",
    .needs = switches,
};
constexpr Option filename{
    .name = "crashdump-filename",
    .help =
        "Name of the dump in the results directory. Besides placeholders it may hold %p "
        "(process id), %e (executable), %h (machine) and %t (time).",
    .takes = Takes::file_name,
    .fallback = "{asm}_{pid}_crash.dmp",
    .needs = switches,
};
constexpr Option sequence{
    .name = "crash-sequence",
    .help = "After a crash, write a log of the tests that started and ended.",
    .takes = Takes::boolean,
    .fallback = "on",
    .needs = switches,
};
constexpr const Option* options[] = {&dump, &report,   &report_if_supported,
                                     &type, &filename, &sequence};

bool wants_report(const Settings& settings) {
  return settings.has(report) || settings.has(report_if_supported);
}

/// Why a host that ended with `status` did not wait to be examined.
std::string_view why_not_held(const ExitStatus& status) {
  constexpr int sigkill = 9;
  const auto* signalled = std::get_if<Signalled>(&status);
  if (signalled == nullptr) return "and a process that exits cannot be held for examination";
  if (signalled->signal == sigkill) return "which ends a process before it can be examined";
  return "which Proctor's crash handler did not receive: it is not a fault, the tests handle or "
         "block it, or a thread that has no signal stack overflowed its own";
}

void note_missing(std::string_view what, std::string_view cause, Run& run) {
  run.add_note(Severity::warning, fmt::format("No {} could be written: {}.", what, cause));
}

/// One file that cannot be made must not cost the others.
void keep_text(std::string_view what, const std::filesystem::path& path, Run& run,
               const std::function<void(Output&)>& write) {
  try {
    replace_file(path, write);
  } catch (const std::exception& error) {
    return note_missing(what, error.what(), run);
  }
  run.add_artifact({.path = path, .description = std::string{what}, .producer = std::string{name}});
}

class CrashObserver final : public Observer {
 public:
  explicit CrashObserver(Settings settings) : settings_{std::move(settings)} {}

  void on(const Event& event, Run& run) override {
    if (std::holds_alternative<RunStarted>(event)) start(run);
    if (const auto* held = std::get_if<HostHeld>(&event)) examine(*held, run);
    if (const auto* died = std::get_if<HostDied>(&event)) record(*died, run);
    if (const auto* started = std::get_if<HostStarted>(&event)) {
      has_several_hosts_ = started->takes_assignments;
    }
    if (logs_sequence_) sequence_.follow(event);
    if (std::holds_alternative<Tick>(event)) write_sequence_logs(now() - settling_time, run);
    if (std::holds_alternative<RunFinishing>(event)) write_sequence_logs(TimePoint::max(), run);
  }

 private:
  /// How long the news of other hosts may take to arrive.
  static constexpr std::chrono::milliseconds settling_time{250};
  static TimePoint now() { return std::chrono::system_clock::now(); }

  struct Death {
    TimePoint time = now();
    std::optional<CrashPaths> paths;  ///< None once the cap is reached.
  };

  void start(Run& run) const {
    run.require(Need::held_crash);
    run.require(Need::output);
    if (logs_sequence_) run.require(Need::results);
  }

  void examine(const HostHeld& held, Run& run) {
    const int pid = held.process.id();
    const auto& paths = death_of(pid, run).paths;
    const auto threads = read_stacks(held.process, run);
    if (!threads.empty() && threads.front().crashed) held.evidence.stack = threads.front().frames;
    if (!paths) return;
    if (!threads.empty() && wants_report(settings_)) {
      keep_text("crash report", paths->report, run,
                [&](Output& output) { write_crash_report(pid, threads, output); });
    }
    if (settings_.has(dump)) {
      keep_dump(held.process, dump_type(settings_.text(type)),
                {.path = paths->dump, .description = "crash dump", .producer = std::string{name}},
                settings_, run);
    }
  }

  std::vector<ThreadStack> read_stacks(Process& process, Run& run) const {
    try {
      return process.stacks();
    } catch (const std::exception& error) {
      note_missing(wants_report(settings_) ? "stack or crash report" : "stack", error.what(), run);
      return {};
    }
  }

  void record(const HostDied& died, Run& run) {
    const Death death = death_of(died.pid, run);
    deaths_.erase(died.pid);
    if (!death.paths) return;
    if (!died.was_held) {
      note_missing(
          settings_.has(dump) ? "crash dump" : "crash report",
          fmt::format("the test host {}, {}", describe(died.status), why_not_held(died.status)),
          run);
    }
    if (logs_sequence_) {
      const Result& blamed = died.result;
      unlogged_.emplace(death.paths->sequence,
                        Crash{{blamed.test.uid, blamed.test.name, blamed.host, blamed.start},
                              !blamed.test.is_phase,
                              death.time});
      if (!has_several_hosts_) write_sequence_logs(TimePoint::max(), run);
    }
    keep_text("crash message", death.paths->console, run,
              [&](Output& output) { write_crash_message(died.result, output); });
  }

  void write_sequence_logs(TimePoint crashed_before, Run& run) {
    // Adding an artifact sends an event, but not one that leads here.
    std::erase_if(unlogged_, [&](const auto& entry) {
      if (entry.second.time >= crashed_before) return false;
      keep_text("crash sequence log", entry.first, run,
                [&](Output& output) { sequence_.write(run.facts(), entry.second, output); });
      return true;
    });
  }

  /// Made once for each crash, so that all its files are named alike.
  const Death& death_of(int pid, Run& run) {
    const auto [entry, is_new] = deaths_.try_emplace(pid);
    if (is_new && allows_another_dump(count_++, settings_, run)) {
      entry->second.paths = crash_paths(settings_.text(filename), pid, settings_, run.facts());
    }
    return entry->second;
  }

  Settings settings_;
  bool logs_sequence_ = settings_.boolean(sequence);
  bool has_several_hosts_ = false;
  std::size_t count_ = 0;
  std::map<int, Death> deaths_;
  SequenceLog sequence_;
  std::map<std::filesystem::path, Crash> unlogged_;
};

void attach(Setup& setup, const Settings& settings) {
  if (settings.has(dump) || wants_report(settings)) {
    setup.observe(std::make_unique<CrashObserver>(settings));
  }
}

constexpr Extension extension{
    .name = name,
    .version = PROCTOR_VERSION,
    .description = "Stacks, a dump and a sequence log when the test host crashes.",
    .attach = attach,
    .options = options,
    .option_count = std::size(options),
    .needs_static_objects = false,
};

}  // namespace
}  // namespace proctor::crashdump

PROCTOR_EXTENSION(crashdump, proctor::crashdump::extension);
