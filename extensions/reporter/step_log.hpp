#pragma once

#include <functional>
#include <map>
#include <optional>
#include <proctor/observer.hpp>
#include <proctor/settings.hpp>
#include <string>
#include <string_view>

namespace proctor::reporter {

/// What every reporter does while tests run: it has the results kept and a crash's stack read,
/// keeps the tests' output from issuing commands, and folds that output into a group.
class StepLog {
 public:
  /// The commands around a group, without line breaks.
  struct Group {
    std::function<std::string(const std::string& title)> opening;
    std::string_view closing;
  };

  StepLog(Dialect dialect, std::optional<Group> group)
      : dialect_{dialect}, group_{std::move(group)} {}

  void on(const Event& event, Run& run);

 private:
  void open_group(Run& run);

  Dialect dialect_;
  std::optional<Group> group_;
  bool is_open_ = false;
};

/// Tells of a running test when it reaches its threshold, and again whenever that time doubles.
class SlowWatch {
 public:
  using Threshold = std::function<std::optional<Duration>(const Test&)>;
  using Alert = std::function<void(const Test&, Duration elapsed, Run&)>;

  SlowWatch(Threshold threshold, Alert alert)
      : threshold_{std::move(threshold)}, alert_{std::move(alert)} {}

  void on(const Event& event, Run& run);

 private:
  struct Running {
    Test test;
    TimePoint start;
    std::optional<Duration> next_alert;  ///< Once there has been one.
  };

  void end(const Result& result, Run& run);
  void check(Running& running, Duration elapsed, Run& run);

  Threshold threshold_;
  Alert alert_;
  std::map<int, Running> by_host_;
};

}  // namespace proctor::reporter
