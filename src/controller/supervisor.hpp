#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <proctor/driver.hpp>
#include <proctor/launcher.hpp>

#include "controller/controller.hpp"
#include "os/descendants.hpp"

namespace proctor {

inline constexpr const char* host_variable = "PROCTOR_HOST";

/// What a forked host takes along.
struct ForkedHost {
  Orders orders;
  HostLink link;
};

/// Starts hosts, follows each to its end, and stops them when the run is cancelled.
class Supervisor final : public Session {
 public:
  explicit Supervisor(Controller& controller);

  /// Runs all that the run is to run. With `may_fork`, the first host can be a copy of this
  /// process, and the call returns in that copy too, with a value.
  [[nodiscard]] std::optional<ForkedHost> supervise(bool may_fork);
  /// Whether a copy has taken over this process's static objects.
  [[nodiscard]] bool has_forked() const { return has_forked_; }

  [[nodiscard]] std::vector<Test> list() override;
  void execute(const std::vector<std::string>& uids) override;
  [[nodiscard]] Run& run() override { return controller_->run(); }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::optional<ForkedHost> run_forked_host();
  void run_executed_host(const Orders& orders, std::vector<Test>* listed = nullptr);
  void follow(HostProcess& host, HostMonitor& monitor);
  void wait(HostMonitor& monitor, HostMonitor::Progress progress);
  void take_signals(HostProcess* host);
  void check_reasons_to_cancel();
  void stop_if_cancelled(HostProcess& host);

  Controller* controller_;
  os::Descendants descendants_;
  bool has_forked_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_activity_ = started_;
  std::optional<Clock::time_point> kill_time_;
};

}  // namespace proctor
