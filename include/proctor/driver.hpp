#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <proctor/result.hpp>
#include <proctor/run.hpp>
#include <proctor/version.hpp>
#include <string>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

/// Tests to run for a driver's own ends. A crash or a timeout does not stop a trial.
struct Trial {
  std::vector<std::string> uids{};
  std::size_t rounds = 1;
  std::optional<Duration> time{};  ///< No further round starts after this.
  /// In the framework's order in one process, whatever `--parallel` and `--isolation` say.
  bool in_one_host = false;
};

/// Each call uses fresh hosts and returns when they have ended, or at once in a cancelled run.
/// Results add up in one run, with one set of reports and one exit code.
class Session {
 public:
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session() = default;

  /// The tests that the user's options select, in the framework's order.
  [[nodiscard]] virtual std::vector<Test> list() = 0;
  /// Runs these of the listed tests, as the options say, retries included.
  virtual void execute(const std::vector<std::string>& uids) = 0;
  /// Gives each result, of a test or a failed phase, to `take` instead of adding it to the run.
  virtual void try_out(const Trial& trial, const std::function<void(Result)>& take) = 0;
  /// Adds a result of a trial to the run.
  virtual void add(Result result) = 0;
  /// The user's arguments cannot be run; `message` is one line. The run ends with exit code 5.
  virtual void refuse(std::string message) = 0;
  [[nodiscard]] virtual Run& run() = 0;
};

/// Replaces the default, which runs the selected tests once. A run has at most one driver.
class Driver {
 public:
  Driver() = default;
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  virtual void drive(Session& session) = 0;
};

}  // namespace PROCTOR_ABI
}  // namespace proctor
