#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <proctor/history.hpp>
#include <proctor/time.hpp>
#include <proctor/version.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

struct Executable {
  std::filesystem::path path{};  ///< Absolute.
  std::string name{};            ///< `{asm}`: the file name without `.exe`.
  std::string framework{};       ///< Such as `googletest`.
  std::string compiler{};        ///< `{tfm}`, such as `gcc12`.
  std::string architecture{};    ///< `{arch}`, such as `x64`.
  /// Differs between builds. Known only in a run that keeps its results; see `Need::build_id`.
  std::string build_id{};
};

struct Property {
  std::string key{};
  std::string value{};
};

/// Adds `property`, in place of one with its key.
void set_property(std::vector<Property>& properties, Property property);

/// A test, or a phase outside any test that failed. Its key is its executable and its uid.
/// Views live as long as the `Run`. All text is raw bytes, not always UTF-8.
struct Test {
  const Executable* executable = nullptr;
  std::string uid{};
  std::string_view suite{};
  std::string name{};
  std::string_view file{};
  int line = 0;
  bool is_phase = false;
  /// Such a phase has its executable's name for a `suite`, which a real suite may have too.
  bool is_outside_suites = false;
  std::vector<Property> traits{};

  /// Whether the tests of the suite `other` go through this phase.
  [[nodiscard]] bool serves(std::string_view other) const {
    return is_outside_suites || suite == other;
  }
};

enum class Outcome : std::uint8_t {
  passed,
  skipped,
  failed,     ///< An assertion failed.
  errored,    ///< The process died, or the run did not finish.
  cancelled,  ///< The run was stopped while this was running.
  timed_out,
};

[[nodiscard]] constexpr bool is_failure(Outcome outcome) {
  return outcome != Outcome::passed && outcome != Outcome::skipped;
}

struct Failure {
  std::string message{};
  std::string file{};  ///< Empty if unknown.
  int line = 0;
};

struct Frame {
  std::uint64_t address = 0;
  std::string function{};  ///< Demangled; empty if unknown.
  std::string file{};
  int line = 0;
  std::string module{};
  std::uint64_t offset = 0;  ///< Of `address` from the start of `module`.
  bool inlined = false;
};

/// A file that belongs to a test or a run.
struct Artifact {
  std::filesystem::path path{};
  std::string description{};
  std::string producer{};  ///< The name of the extension that made it.
};

/// Text that the run keeps out of memory. `Run::read` returns it.
struct StoredText {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
};

class Result;

/// How many of a test's earlier runs its evidence keeps.
inline constexpr std::size_t recent_runs = 30;

/// All that a result holds beyond its verdict.
struct Evidence {
  std::vector<Failure> failures{};
  std::vector<Frame> stack{};  ///< Of the thread that crashed, innermost first.
  std::string skip_reason{};
  std::vector<Property> properties{};
  StoredText standard_output{};
  StoredText standard_error{};
  std::vector<Artifact> attachments{};
  /// What a sanitizer printed and survived. These fail the test only if they are in `failures`.
  std::vector<Failure> sanitizer_reports{};
  /// Of a test that was retried, oldest first. They all failed; the result is the last attempt.
  std::vector<Result> earlier_attempts;  // With `{}`, Clang wants `Result` to be complete.
  /// Without brackets. Among them is the text of `standing`, `quarantined` and `slow`.
  std::vector<std::string> labels{};
  /// Of a failure, if some history could judge it. Final from `RunFinishing` on, as is all below.
  std::optional<Standing> standing{};
  bool quarantined = false;
  std::optional<Pace> slow{};  ///< Set if it passed, but took longer than this allows.
  Past past{};                 ///< Its `recent_runs`. See `Need::past`.
  bool excused = false;        ///< A policy keeps this failure from failing the run.
};

class Result {
 public:
  Test test{};
  Outcome outcome = Outcome::passed;
  int host = 0;  ///< Hosts count from 1.
  TimePoint start{};
  Duration duration{};

  [[nodiscard]] bool has_evidence() const { return evidence_ != nullptr; }
  [[nodiscard]] const Evidence& evidence() const;
  [[nodiscard]] Evidence& edit_evidence();
  [[nodiscard]] bool was_retried() const {
    return has_evidence() && !evidence().earlier_attempts.empty();
  }
  [[nodiscard]] bool is_flaky() const { return outcome == Outcome::passed && was_retried(); }

 private:
  // Most results have none, and a run may hold millions.
  std::unique_ptr<Evidence> evidence_;
};

/// A compiler records a path as it was given, often relative to the build directory. This finds one
/// that is absolute or starts at the working directory, or else returns `file`.
[[nodiscard]] std::string openable_path(const std::filesystem::path& file,
                                        const Executable* executable);

/// Every failure, each after its `file:line`.
[[nodiscard]] std::string describe(const std::vector<Failure>& failures);
/// A line for each frame: `at FUNCTION in FILE:LINE`, with `before_line` after the colon.
[[nodiscard]] std::string describe(const std::vector<Frame>& stack, std::string_view indent = {},
                                   std::string_view before_line = {});
/// Describes its stack, unless a failure's message holds that already, as a timeout's does.
[[nodiscard]] std::string unquoted_stack(const Evidence& evidence, std::string_view indent = {});

}  // namespace PROCTOR_ABI
}  // namespace proctor
