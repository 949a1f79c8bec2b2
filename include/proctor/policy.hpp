#pragma once

#include <cstddef>
#include <optional>
#include <proctor/result.hpp>
#include <proctor/run.hpp>
#include <proctor/version.hpp>
#include <string>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

struct Judgement {
  std::string label{};  ///< Shown with the result, such as `quarantined`. Empty for none.
  /// The failure does not fail the run. Ignored for anything but a test's failed assertion.
  bool excused = false;
};

struct Retry {
  std::vector<std::size_t> results{};  ///< Places of failed tests in `RunFacts::results`.
  Duration delay{};
};

class Policy {
 public:
  Policy() = default;
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;
  virtual ~Policy() = default;

  /// Called for each result before any observer sees it.
  [[nodiscard]] virtual Judgement judge(const Result& /*result*/) { return {}; }
  /// For every test and phase. The shortest of all limits holds.
  [[nodiscard]] virtual std::optional<Duration> time_limit() const { return std::nullopt; }
  /// Whether `retry` is to be called. It also makes the run go on after a crash by default.
  [[nodiscard]] virtual bool may_retry() const { return false; }
  /// Called when all tests have had `attempts` attempts or need no more, until it returns none.
  /// Each test that it returns runs again in a fresh process.
  [[nodiscard]] virtual Retry retry(Run& /*run*/, int /*attempts*/) { return {}; }
};

}  // namespace PROCTOR_ABI
}  // namespace proctor
