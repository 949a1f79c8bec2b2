// What earlier runs say about a test. Every source of history uses these rules, through `Policy`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <proctor/time.hpp>
#include <proctor/version.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

enum class PastOutcome : std::uint8_t {
  passed,
  failed,
  mixed,  ///< It both passed and failed in that run, as when it passed on a retry.
};

/// An earlier run of a test. One that skipped or cancelled the test is none.
struct PastRun {
  TimePoint time{};
  Duration duration{};
  PastOutcome outcome = PastOutcome::passed;
  std::uint64_t build = 0;  ///< The same for runs of the same build; 0 if that is unknown.
  /// The same for CI runs of the same branch, such as 1 if all are of one; 0 outside CI.
  std::uint64_t ci_branch = 0;
};

/// The runs of a test that count. For a new test there are none.
struct Past {
  int days = 0;                 ///< The length of the window.
  std::vector<PastRun> runs{};  ///< Oldest first.
};

/// What a failure means, given the test's past.
struct Standing {
  enum class Kind : std::uint8_t { regression, failing, flaky };
  Kind kind = Kind::regression;
  std::size_t failed = 0;  ///< Of `total`, the runs in which it failed, if only before a retry.
  std::size_t total = 0;
  int days = 0;
};

/// Whether it passed and failed with one build, or failed in separate streaks on one CI branch.
[[nodiscard]] bool shows_flakiness(const Past& past);
[[nodiscard]] Standing classify(const Past& past);

/// A test's usual time, from the runs that it passed.
struct Pace {
  Duration usual{};  ///< The median.
  Duration limit{};  ///< Beyond this it is slow.
  std::size_t samples = 0;
};

struct SlowRule {
  double multiplier = 3;
  std::size_t minimum_samples = 10;
};

/// No test is slow that takes less than this beyond its usual time.
inline constexpr std::chrono::milliseconds slow_floor{100};

/// The limit is the multiplier times the 90th percentile, and at least `slow_floor` above the usual
/// time. Nothing if there are too few samples.
[[nodiscard]] std::optional<Pace> pace_of(const Past& past, const SlowRule& rule);

inline constexpr std::string_view quarantine_label = "quarantined";
/// `REGRESSION`, `flaky: failed 3/20 in last 14d` or `failing: ...`, without brackets.
[[nodiscard]] std::string label_of(const Standing& standing);
/// `slow: 1.25s, usually 80ms`
[[nodiscard]] std::string label_of(Duration duration, const Pace& pace);
/// Reads what `label_of` wrote. A regression's label holds no counts.
[[nodiscard]] std::optional<Standing> standing_from(std::string_view label);
/// Three digits and a unit, such as `80ms` or `1.25s`.
[[nodiscard]] std::string short_duration(Duration duration);

/// The build of a CI service that a run is part of.
struct CiBuild {
  /// Whose runs count as history: the branch that is built, or that the pull request targets.
  /// Without `refs/heads/`. Empty if the service does not tell.
  std::string branch{};
  /// Names the pull request, if this is one. Its runs are nobody's history.
  std::string pull_request{};
};

/// From this process's environment. Nothing outside CI.
[[nodiscard]] std::optional<CiBuild> ci_build();

}  // namespace PROCTOR_ABI
}  // namespace proctor
