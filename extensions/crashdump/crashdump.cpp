#include <fmt/format.h>

#include <exception>
#include <functional>
#include <iterator>
#include <map>
#include <proctor/extension.hpp>

#include "crash_files.hpp"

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

DumpType dump_type(std::string_view choice) {
  if (choice == "Triage") return DumpType::triage;
  if (choice == "Heap") return DumpType::heap;
  return choice == "Full" ? DumpType::full : DumpType::mini;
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
void keep(std::string_view what, const std::filesystem::path& path, Run& run,
          const std::function<void()>& make) {
  try {
    make();
  } catch (const std::exception& error) {
    return note_missing(what, error.what(), run);
  }
  run.add_artifact({.path = path, .description = std::string{what}, .producer = std::string{name}});
}

void keep_text(std::string_view what, const std::filesystem::path& path, Run& run,
               const std::function<void(Output&)>& write) {
  keep(what, path, run, [&] { replace_file(path, write); });
}

class CrashObserver final : public Observer {
 public:
  explicit CrashObserver(Settings settings) : settings_{std::move(settings)} {}

  void on(const Event& event, Run& run) override {
    if (std::holds_alternative<RunStarted>(event)) start(run);
    if (const auto* held = std::get_if<HostHeld>(&event)) examine(*held, run);
    if (const auto* died = std::get_if<HostDied>(&event)) record(*died, run);
  }

 private:
  void start(Run& run) const {
    run.require(Need::held_crash);
    run.require(Need::output);
    if (settings_.boolean(sequence)) run.require(Need::results);
  }

  void examine(const HostHeld& held, Run& run) {
    const int pid = held.process.id();
    const CrashPaths& paths = paths_of(pid, run);
    const auto threads = read_stacks(held.process, run);
    if (!threads.empty() && threads.front().crashed) held.evidence.stack = threads.front().frames;
    if (!threads.empty() && wants_report(settings_)) {
      keep_text("crash report", paths.report, run,
                [&](Output& output) { write_crash_report(pid, threads, output); });
    }
    if (settings_.has(dump)) {
      keep("crash dump", paths.dump, run,
           [&] { held.process.dump(dump_type(settings_.text(type)), paths.dump); });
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
    const CrashPaths& paths = paths_of(died.pid, run);
    if (!died.was_held) {
      note_missing(
          settings_.has(dump) ? "crash dump" : "crash report",
          fmt::format("the test host {}, {}", describe(died.status), why_not_held(died.status)),
          run);
    }
    if (settings_.boolean(sequence)) {
      keep_text("crash sequence log", paths.sequence, run,
                [&](Output& output) { write_sequence_log(run.facts(), died.result, output); });
    }
    keep_text("crash message", paths.console, run,
              [&](Output& output) { write_crash_message(died.result, output); });
    paths_.erase(died.pid);
  }

  /// Chosen once for each crash, so that all its files are named alike.
  const CrashPaths& paths_of(int pid, const Run& run) {
    const auto [entry, is_new] = paths_.try_emplace(pid);
    if (is_new) entry->second = crash_paths(settings_.text(filename), pid, settings_, run.facts());
    return entry->second;
  }

  Settings settings_;
  std::map<int, CrashPaths> paths_;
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
