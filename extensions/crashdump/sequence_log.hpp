#pragma once

#include <map>
#include <proctor/observer.hpp>
#include <proctor/output.hpp>
#include <string>

namespace proctor::crashdump {

/// One run of a test.
struct Execution {
  std::string uid;
  std::string name;
  int host = 0;
  TimePoint start{};
};

struct Crash {
  Execution blamed;
  bool is_in_test = false;
  TimePoint time{};
};

/// Tells when each test started and ended.
class SequenceLog {
 public:
  void follow(const Event& event);
  /// What had happened by the time of `crash`. Tests that were in flight have no end.
  void write(const RunFacts& run, const Crash& crash, Output& output) const;

 private:
  std::map<int, Execution> running_;  ///< By host.
};

}  // namespace proctor::crashdump
