#pragma once

#include <optional>
#include <proctor/driver.hpp>
#include <string>
#include <vector>

namespace proctor::bisect {

/// Finds the earlier tests that make one test, the victim, fail.
class Bisection final : public Driver {
 public:
  explicit Bisection(std::string victim) : victim_{std::move(victim)} {}

  void drive(Session& session) override;

 private:
  using Uids = std::vector<std::string>;

  /// Returns what was found out.
  [[nodiscard]] std::string investigate(const Uids& earlier);
  /// The victim must fail after `suspects` and pass alone.
  [[nodiscard]] Uids find_culprits(Uids suspects);
  [[nodiscard]] bool always(bool fails, const Uids& earlier);
  /// Runs `earlier`, then the victim. Once the run has been stopped, it runs nothing.
  [[nodiscard]] bool fails_after(const Uids& earlier);
  [[nodiscard]] bool is_stopped() const { return !session_->run().facts().incomplete.empty(); }
  [[nodiscard]] std::string command_for(Uids earlier) const;

  std::string victim_;
  Session* session_ = nullptr;
  int runs_ = 0;
  /// The victim's latest failure, or else its latest result.
  std::optional<Result> shown_;
  /// The first phase that failed after the victim, such as a check for leaks.
  std::optional<Result> aftermath_;
  /// The tests that ran before the victim, in its process, in the latest run.
  Uids company_;
};

}  // namespace proctor::bisect
