#pragma once

#include <optional>
#include <proctor/driver.hpp>
#include <set>

#include "controller/controller.hpp"
#include "controller/fleet.hpp"
#include "schedule/pass.hpp"
#include "schedule/retry_round.hpp"

namespace proctor {

/// Decides how a run's tests come to run: in the framework's own loop, handed out, or both.
class Supervisor final : public Session {
 public:
  explicit Supervisor(Controller& controller) : controller_{&controller}, fleet_{controller} {}

  /// Runs all that the run is to run. With `may_fork`, the first host can be a copy of this
  /// process, and the call returns in that copy too, with a value.
  [[nodiscard]] std::optional<ForkedHost> supervise(bool may_fork);
  /// Whether a copy has taken over this process's static objects.
  [[nodiscard]] bool has_forked() const { return fleet_.has_forked(); }

  [[nodiscard]] std::vector<Test> list() override;
  void execute(const std::vector<std::string>& uids) override;
  void try_out(const Trial& trial, const std::function<void(Result)>& take) override;
  void add(Result result) override;
  void refuse(std::string message) override;
  [[nodiscard]] Run& run() override { return controller_->run(); }

 private:
  [[nodiscard]] Orders orders_for(std::vector<std::string> uids) const;
  [[nodiscard]] Pass::Plan usual_plan(Orders orders) const;
  [[nodiscard]] bool hands_out_tests() const;
  [[nodiscard]] bool goes_on_after_crash() const;
  [[nodiscard]] bool may_go_on();
  [[nodiscard]] bool is_green() const;

  void run_selection(Orders orders);
  void run_in_own_loop(Orders orders);
  /// `first` is the place of the first result that may be retried.
  void retry_failures(std::size_t first);
  void retry(const Retry& wanted, std::size_t first);
  void run_again(RetryRound& round, const std::vector<std::size_t>& places, Pass::Plan plan);

  Controller* controller_;
  Fleet fleet_;
  /// The places of tests that passed in a process which was then lost.
  std::set<std::size_t> unchecked_;
  bool fails_fast_ = false;
  bool can_retry_ = true;
};

}  // namespace proctor
