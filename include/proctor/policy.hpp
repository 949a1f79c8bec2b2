#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <proctor/history.hpp>
#include <proctor/result.hpp>
#include <proctor/run.hpp>
#include <proctor/version.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

struct Judgement {
  std::string label{};  ///< Shown with the result, such as `known`. Empty for none.
  /// The failure does not fail the run. Ignored for a phase, a crash and a cancelled test.
  bool excused = false;
  bool quarantined = false;
  /// A failure gets its standing and label from this. Leave it unset if the history is unavailable
  /// or holds no run at all. Of several sources, the one that knows more runs decides.
  std::optional<Past> past{};
  std::optional<Pace> pace{};  ///< A test that passed, but exceeded its limit, is marked as slow.
};

/// Takes a late judgement of the result at that place in `RunFacts::results`.
using Amend = std::function<void(std::size_t result, Judgement judgement)>;

/// A test's place in the run.
struct Placing {
  bool is_left_out = false;  ///< As if a filter had not selected it.
  bool goes_first = false;
  std::optional<Duration> expected{};  ///< With several hosts, the longest start first.
};

struct Retry {
  std::vector<std::size_t> results{};  ///< Places of failures in `RunFacts::results`.
  Duration delay{};
};

class Policy {
 public:
  Policy() = default;
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;
  virtual ~Policy() = default;

  /// Called after `RunStarted`, before any host starts. The place to `Run::require`.
  virtual void begin(Run& /*run*/) {}
  /// Whether `arrange` must be called. Otherwise it is only when tests are handed out anyway.
  [[nodiscard]] virtual bool must_arrange() const { return false; }
  /// Called before the first test. `placings` has an entry for each of the selected tests.
  virtual void arrange(Run& /*run*/, const std::vector<std::string_view>& /*uids*/,
                       std::vector<Placing>& /*placings*/) {}
  /// Called for each result before any observer sees it.
  [[nodiscard]] virtual Judgement judge(const Result& /*result*/) { return {}; }
  /// For every test and phase. The shortest of all limits holds.
  [[nodiscard]] virtual std::optional<Duration> time_limit() const { return std::nullopt; }
  /// Whether `retry` is to be called. It also makes the run go on after a crash by default.
  [[nodiscard]] virtual bool may_retry() const { return false; }
  /// Called when all tests have had `attempts` attempts or need no more, until it returns none.
  /// Each test that it returns runs again in a fresh process. For a phase, all the tests that it
  /// serves run again; it passes if they go through it and it does not fail.
  [[nodiscard]] virtual Retry retry(Run& /*run*/, int /*attempts*/) { return {}; }
  /// Called once, when every result is in, before the verdict and `RunFinishing`. It may wait for
  /// a source that answers late. Needs `Need::results`.
  virtual void review(Run& /*run*/, const Amend& /*amend*/) {}
  /// Asked after every policy's `review`, for each failure that may be excused, in a run that left
  /// no test out. Needs `Need::results`.
  [[nodiscard]] virtual bool excuses(const Result& /*result*/) { return false; }
};

}  // namespace PROCTOR_ABI
}  // namespace proctor
