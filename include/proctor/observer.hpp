#pragma once

#include <filesystem>
#include <proctor/process.hpp>
#include <proctor/result.hpp>
#include <proctor/run.hpp>
#include <proctor/version.hpp>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

class Output;

// What an event refers to is valid only while it is being delivered.

/// The first event, before any host starts.
struct RunStarted {};

struct HostStarted {
  int host;
  int pid;
  /// It runs the tests that the controller hands it, and so prints no console and writes no report
  /// of the framework's.
  bool takes_assignments;
  /// Its console has no summary if anything has failed, because a retry may change the verdict.
  bool withholds_failed_summary = false;
};

struct TestListed {
  const Test& test;
};

struct TestStarted {
  const Test& test;
  int host;
  TimePoint start;
};

struct ResultAdded {
  const Result& result;
  /// It comes of a retry, and has taken the place of an earlier one in `RunFacts::results`.
  bool is_replacement = false;
};

/// A test has ended, but the run does not take its result: it is a driver's trial, or a retry that
/// changes nothing.
struct ResultSetAside {
  const Result& result;
};

/// A host is about to die, and waits while it is examined. See `Need::held_crash`.
struct HostHeld {
  Process& process;
  Evidence& evidence;  ///< Of the test or phase that was running.
};

/// A test or phase has exceeded its time limit. Its processes are ended next.
struct HostHung {
  int host;
  std::string_view uid;
  const std::vector<Process*>& processes;  ///< The one that runs the test, then its descendants.
  Evidence& evidence;
  Duration limit;
};

/// A host ended before it finished, or failed after its last test. Not sent for a cancellation.
struct HostDied {
  int pid;
  ExitStatus status;
  bool was_held;
  Result& result;  ///< The test or phase to blame, cause included. It is added next.
};

/// The framework will write a report of its own, provided that its host lives to the end.
struct FrameworkReportPlanned {
  std::string format;
  std::filesystem::path path;
};

/// A property of a suite, or of the whole run if `suite` is empty. It replaces one of its key.
struct GroupPropertyRecorded {
  std::string_view suite;
  Property property;
};

struct ArtifactAdded {
  const Artifact& artifact;
};

struct NoteAdded {
  const Note& note;
};

/// Sent about ten times a second while a supervised host runs.
struct Tick {};

/// Every result is in and the verdict is known. Reports are written next.
struct RunFinishing {};

/// The last event. Reports are written and the verdict is final.
struct RunFinished {};

using Event =
    std::variant<RunStarted, HostStarted, TestListed, TestStarted, ResultAdded, ResultSetAside,
                 HostHeld, HostHung, HostDied, FrameworkReportPlanned, GroupPropertyRecorded,
                 ArtifactAdded, NoteAdded, Tick, RunFinishing, RunFinished>;

/// Receives every event, in order, in the controller. An exception fails the run with its message.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  virtual void on(const Event& event, Run& run) = 0;
};

/// An observer whose file is valid at every moment: it is written before the first test and
/// refreshed during the run, as incomplete, then written once more with the verdict.
class Report : public Observer {
 public:
  void on(const Event& /*event*/, Run& /*run*/) override {}
  virtual void write(const Run& run, Output& output) = 0;
};

}  // namespace PROCTOR_ABI
}  // namespace proctor
