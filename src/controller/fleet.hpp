#pragma once

#include <chrono>
#include <list>
#include <optional>

#include "controller/controller.hpp"
#include "controller/running_host.hpp"
#include "controller/time_limits.hpp"
#include "os/descendants.hpp"

namespace proctor {

inline constexpr const char* host_variable = "PROCTOR_HOST";

/// What a forked host takes along.
struct ForkedHost {
  Orders orders;
  HostLink link;
};

/// The live hosts: starts them, follows them, holds them to their time limits, and stops them when
/// the run is cancelled.
class Fleet {
 public:
  explicit Fleet(Controller& controller);

  struct Launch {
    Orders orders;
    Timeline::Hooks hooks{};
    bool death_ends_run = true;
    std::optional<int> slot{};  ///< Set for a host that takes assignments.
    journal::Purpose purpose{};
  };
  /// Lets the next `start` make a copy of this process.
  void allow_fork() { may_fork_ = true; }
  /// Returns null in such a copy, which must unwind to `take_forked`.
  [[nodiscard]] RunningHost* start(Launch launch);
  [[nodiscard]] std::optional<ForkedHost> take_forked() { return std::move(forked_); }
  [[nodiscard]] bool is_copy() const { return forked_.has_value(); }
  [[nodiscard]] bool has_forked() const { return has_forked_; }
  [[nodiscard]] bool has_time_limits() const { return limits_.shortest().has_value(); }

  /// Waits briefly for news, and takes in what every host has done.
  void turn();
  /// Forgets a host that has ended.
  void release(RunningHost& host);
  /// Kills whatever is left, after a failure of Proctor's own.
  void abandon();
  /// Looks at signals and deadlines too.
  [[nodiscard]] bool is_cancelled();

 private:
  using Clock = std::chrono::steady_clock;

  void prepare_desk(RunningHost& host, Launch& launch);
  void execute(RunningHost& host, const Orders& orders, const std::filesystem::path& directory);
  void wait();
  void follow(RunningHost& host, Duration elapsed);
  void conclude(RunningHost& host, const ExitStatus& status);
  void end_leftovers(RunningHost& host);
  void name_leftovers(RunningHost& host);
  [[nodiscard]] os::Family family_of(RunningHost& host);

  // fleet_limits.cpp
  void take_signals();
  void check_reasons_to_cancel();
  void stop_if_cancelled();
  void keep_time_limit(RunningHost& host, Duration elapsed);
  void end_hung(RunningHost& host, Duration limit);
  void warn_of_outer_deadline();
  /// The process that runs the host's tests, then the rest of its family.
  [[nodiscard]] std::vector<os::Relative> test_processes(RunningHost& host);

  Controller* controller_;
  TimeLimits limits_;
  os::Descendants descendants_;
  std::list<RunningHost> hosts_;
  bool may_fork_ = false;
  bool has_forked_ = false;
  bool has_run_tests_ = false;
  std::optional<ForkedHost> forked_;

  HostMonitor::Progress progress_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_turn_ = started_;
  Clock::time_point last_activity_ = started_;
  Duration awake_{};  ///< Time since the start, without that spent stopped.
  std::optional<Clock::time_point> kill_time_;
  std::optional<Duration> outer_deadline_;
};

}  // namespace proctor
