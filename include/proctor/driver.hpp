#pragma once

#include <proctor/result.hpp>
#include <proctor/run.hpp>
#include <proctor/version.hpp>
#include <string>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

/// Each call uses a fresh host and returns when it has ended, or at once in a cancelled run.
/// Results add up in one run, with one set of reports and one exit code.
class Session {
 public:
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session() = default;

  /// The tests that the user's options select.
  [[nodiscard]] virtual std::vector<Test> list() = 0;
  /// Runs these of the listed tests, in the framework's order.
  virtual void execute(const std::vector<std::string>& uids) = 0;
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
