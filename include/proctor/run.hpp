#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <proctor/result.hpp>
#include <proctor/version.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

/// The exit codes of the platform dialect.
enum class ExitCode : std::uint8_t {
  success = 0,
  failure = 1,  ///< Proctor itself failed, for example to write a report.
  tests_failed = 2,
  cancelled = 3,
  invalid_usage = 5,
  host_died = 7,
  no_tests = 8,
  too_few_tests = 9,
  session_failed = 10,  ///< The framework refused to start the run.
  watched_process_ended = 11,
  too_many_failures = 13,
};

struct Counts {
  std::size_t passed = 0;
  std::size_t skipped = 0;
  std::size_t failed = 0;  ///< Every outcome that `is_failure`, phases included.
  std::size_t excused = 0;
  std::size_t flaky = 0;              ///< Of those that passed.
  std::size_t sanitizer_reports = 0;  ///< Results that have any, in any attempt.
  std::size_t planned = 0;
  std::size_t finished = 0;  ///< Planned tests that have a result.

  [[nodiscard]] std::size_t total() const { return passed + skipped + failed; }
  [[nodiscard]] std::size_t not_run() const { return planned > finished ? planned - finished : 0; }
};

enum class Severity : std::uint8_t { information, warning, error };

/// Something to say about the run, on the console and in the reports.
struct Note {
  Severity severity = Severity::information;
  std::string text{};
  TimePoint time{};
};

struct Verdict {
  ExitCode code = ExitCode::success;  ///< Before `--ignore-exit-code`, whatever the dialect.
  int exit_status = 0;  ///< What the process ends with; 128 plus the signal if it raises one.
};

/// What the controller does only if an observer asks, because it has a cost.
enum class Need : std::uint8_t {
  results,     ///< Keep every result in `Run::results`.
  output,      ///< Capture each test's output. Ask no later than `RunStarted`.
  held_crash,  ///< Send `HostHeld`. Ask no later than `RunStarted`.
  /// Read the stack of a crash into its evidence, which takes no file. Ask as for `held_crash`.
  crash_stack,
  /// Break up commands to a CI service in the framework's own console too, as Proctor's always
  /// does. Ask no later than `RunStarted`, along with `output`.
  inert_console,
  /// The framework returns 0 to `main` although tests failed, so that a failure of `main` or of a
  /// check at exit cannot hide behind theirs. For a policy that excuses.
  own_exit_code,
  past,  ///< Sources of history fill `Evidence::past` also for tests that passed.
  /// Hash the program's files if the linker gave them no id. Ask no later than `RunStarted`.
  build_id,
};

/// Part `index`, counted from 1, of a suite that is split into `count` runs.
struct Shard {
  int index = 1;
  int count = 1;
};

/// The facts of a run. Every report and the exit code derive from them.
struct RunFacts {
  std::string id{};  ///< A GUID that every report of this run carries, and no other run's.
  TimePoint start{};
  TimePoint finish{};  ///< The present, until the run has a verdict.
  std::string machine{};
  std::string user{};
  std::string configuration{};
  std::filesystem::path results_directory{};
  std::optional<Shard> shard{};
  /// Known only in a run that keeps its results.
  std::optional<CiBuild> ci{};
  std::deque<Executable> executables{};
  Counts counts{};
  std::deque<Result> results{};  ///< In the order that their first attempts finished.
  /// Places in `results` of those that are `Evidence::slow`, the greatest loss of time first.
  std::vector<std::size_t> slow_results{};
  std::vector<Artifact> artifacts{};
  std::vector<Artifact> reports{};  ///< The reports that were finished.
  std::vector<Note> notes{};
  StoredText output_outside_tests{};
  /// Why the run is incomplete; empty for a run that finished. If set, some result is a failure.
  std::string incomplete{};
  std::optional<Verdict> verdict{};
  /// Gives the shell command that runs a test again. Empty for a run that was read from files.
  std::function<std::string(const Test&)> rerun_command{};
  /// Gives the shell command that selects and orders tests as this run does, with one more of
  /// Proctor's options. With `filter-uid`, it runs just those tests, in one host. Empty likewise.
  std::function<std::string(std::string_view option, const std::vector<std::string>& values)>
      command_with{};
};

/// The state of a run, as observers see it.
class Run {
 public:
  Run() = default;
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  virtual ~Run() = default;

  [[nodiscard]] virtual const RunFacts& facts() const = 0;
  [[nodiscard]] virtual std::string read(StoredText text) const = 0;

  [[nodiscard]] virtual bool needs(Need need) const = 0;

  virtual void require(Need need) = 0;
  virtual void add_artifact(Artifact artifact) = 0;
  virtual void add_note(Severity severity, std::string text) = 0;
  /// Writes to the controller's standard output as it is. See `inert_text` for what tests wrote.
  virtual void print(std::string_view text) = 0;
  /// Stops the run soon; `reason` completes "The run was cancelled ...", as in "by SIGINT".
  virtual void cancel(std::string reason) = 0;
};

}  // namespace PROCTOR_ABI
}  // namespace proctor
