#pragma once

// What only the controller knows of a run. Stored files must open in every later version, so a
// record's fields never change under one `format_version`.

#include <array>
#include <proctor/run.hpp>
#include <variant>

#include "journal/codec.hpp"

namespace proctor::journal {

inline constexpr std::string_view run_folder_prefix = ".proctor-";
inline constexpr std::string_view ledger_name = "ledger";
inline constexpr std::string_view unfinished_name = "unfinished";
inline constexpr std::array<char, 8> ledger_magic{'P', 'R', 'O', 'C', 'T', 'O', 'R', 'L'};
inline constexpr std::uint32_t largest_entry = 64U << 20U;

/// What a host's results are to the run.
enum class Purpose : std::uint8_t { first_attempts, retries, trials };

struct ReportRequested {
  std::string producer;
  std::filesystem::path path;
  static void fields(auto& self, auto& visit) { visit(self.producer, self.path); }
};

/// The first entry.
struct RunOpened {
  RunFacts facts;  ///< Those that are known at the start, but for the next two.
  Executable executable;
  Shard shard;  ///< Its count is zero for a run that is not split.
  std::vector<ReportRequested> reports;
  static void fields(auto& self, auto& visit) {
    auto& facts = self.facts;
    auto& program = self.executable;
    visit(facts.id, facts.start, facts.machine, facts.user, facts.configuration,
          facts.results_directory, program.path, program.name, program.framework, program.compiler,
          program.architecture, self.shard.index, self.shard.count, self.reports);
  }
};

/// A `StoredText` gives the place of such a text in the file.
struct TextKept {
  std::string_view text;
  static void fields(auto& self, auto& visit) { visit(self.text); }
};

/// Only for a host that does not run first attempts.
struct HostPurposed {
  std::int32_t host = 0;
  Purpose purpose{};
  static void fields(auto& self, auto& visit) { visit(self.host, self.purpose); }
};

/// A result that says more than its journal does. It follows its earlier attempts, oldest first.
struct ResultConcluded {
  Result result;
  bool is_last_attempt = true;
  static void fields(auto& self, auto& visit) { visit(self.result, self.is_last_attempt); }
};

/// The controller has judged what a host's journal holds before `offset`.
struct JournalRead {
  std::int32_t host = 0;
  std::uint64_t offset = 0;
  bool is_final = false;  ///< Nothing beyond it counts.
  static void fields(auto& self, auto& visit) { visit(self.host, self.offset, self.is_final); }
};

struct NoteKept {
  Note note;
  static void fields(auto& self, auto& visit) {
    visit(self.note.severity, self.note.text, self.note.time);
  }
};

struct ArtifactKept {
  Artifact artifact;
  static void fields(auto& self, auto& visit) { visit(self.artifact); }
};

/// Replaces the one before it.
struct StandingChanged {
  std::uint64_t planned = 0;
  std::string incomplete{};
  bool has_run_all = false;  ///< Only the reports are left to write.
  bool operator==(const StandingChanged&) const = default;
  static void fields(auto& self, auto& visit) {
    visit(self.planned, self.incomplete, self.has_run_all);
  }
};

/// What a test or phase without a result has printed.
struct StepOutput {
  std::int32_t host = 0;
  TimePoint start;  ///< Zero for the process's start-up, to which no record gives a time.
  std::array<std::string, 2> streams{};
  static void fields(auto& self, auto& visit) {
    visit(self.host, self.start, self.streams[0], self.streams[1]);
  }
};

/// The only entry of the file `unfinished`, which is replaced as a whole.
struct OutputSoFar {
  Duration elapsed{};  ///< Since the run began, in whole seconds.
  std::string outside_tests{};
  std::vector<StepOutput> steps{};
  static void fields(auto& self, auto& visit) {
    visit(self.elapsed, self.outside_tests, self.steps);
  }
};

/// The next result takes the place of one that had not failed, and so is not among its attempts.
struct ResultSuperseded {
  std::string_view uid;
  static void fields(auto& self, auto& visit) { visit(self.uid); }
};

/// An entry's kind is its position here, so new kinds go last.
using Entry = std::variant<RunOpened, TextKept, HostPurposed, ResultConcluded, JournalRead,
                           NoteKept, ArtifactKept, StandingChanged, OutputSoFar, ResultSuperseded>;

template <class T>
inline constexpr auto entry_kind = []<class... Kinds>(std::variant<Kinds...>* /*entry*/) {
  std::uint8_t kind = 0;
  static_cast<void>(((std::same_as<T, Kinds> || (++kind, false)) || ...));
  return kind;
}(static_cast<Entry*>(nullptr));

/// The bytes of an entry of type `T`, from one or from its fields.
template <class T, class... Values>
[[nodiscard]] std::string entry(const Values&... values) {
  return encoded(entry_kind<T>, values...);
}

template <class T>
concept Const = std::is_const_v<std::remove_reference_t<T>>;

template <>
struct Fields<std::filesystem::path> {
  static void of(const std::filesystem::path& self, auto& visit) { visit(self.native()); }
  static void of(std::filesystem::path& self, auto& visit) {
    std::string text;
    visit(text);
    self = std::move(text);
  }
};

template <>
struct Fields<Duration> {
  static void of(const Duration& self, auto& visit) { visit(std::int64_t{self.count()}); }
  static void of(Duration& self, auto& visit) {
    std::int64_t count = 0;
    visit(count);
    self = Duration{count};
  }
};

template <>
struct Fields<TimePoint> {
  static void of(auto& self, auto& visit) {
    Duration since_1970 = self.time_since_epoch();
    visit(since_1970);
    if constexpr (!Const<decltype(self)>) self = TimePoint{since_1970};
  }
};

template <>
struct Fields<Property> {
  static void of(auto& self, auto& visit) { visit(self.key, self.value); }
};

template <>
struct Fields<Failure> {
  static void of(auto& self, auto& visit) { visit(self.message, self.file, self.line); }
};

template <>
struct Fields<Frame> {
  static void of(auto& self, auto& visit) {
    visit(self.address, self.function, self.file, self.line, self.module, self.offset,
          self.inlined);
  }
};

template <>
struct Fields<Artifact> {
  static void of(auto& self, auto& visit) { visit(self.path, self.description, self.producer); }
};

template <>
struct Fields<Evidence> {
  static void of(auto& self, auto& visit) {
    visit(self.failures, self.stack, self.skip_reason, self.properties, self.standard_output.offset,
          self.standard_output.size, self.standard_error.offset, self.standard_error.size,
          self.attachments, self.sanitizer_reports, self.labels, self.excused);
  }
};

template <>
struct Fields<Result> {
  static void of(auto& self, auto& visit) {
    auto& test = self.test;
    visit(test.uid, test.suite, test.name, test.file, test.line, test.is_phase, test.traits,
          self.outcome, self.host, self.start, self.duration);
    if constexpr (Const<decltype(self)>) {
      visit(self.evidence());
    } else {
      visit(self.edit_evidence());
    }
  }
};

}  // namespace proctor::journal
