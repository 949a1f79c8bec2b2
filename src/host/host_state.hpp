#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <proctor/framework.hpp>
#include <proctor/process.hpp>
#include <string>

#include "host/desk.hpp"
#include "host/marker.hpp"
#include "host/orders.hpp"
#include "journal/writer.hpp"
#include "selection/selection.hpp"

namespace proctor {

/// A controller that lives in the host's own process, and so acts only when the host calls it.
class LocalController {
 public:
  LocalController() = default;
  LocalController(const LocalController&) = delete;
  LocalController& operator=(const LocalController&) = delete;
  virtual ~LocalController() = default;

  virtual void catch_up() = 0;
  virtual void run_ended() = 0;
  /// Finishes the run, and returns the code to exit with.
  virtual int conclude(const ExitStatus& status) = 0;
};

/// A host's way to its controller.
struct HostLink {
  os::Fd journal;
  std::filesystem::path journal_path;
  LocalController* local = nullptr;
};

/// Never destroyed: a host records events until its last moment.
struct Host::State {
  /// A host without a controller, which records nothing.
  explicit State(Orders host_orders) : orders{std::move(host_orders)}, selection{orders} {}

  /// Starts recording. Call once in a process.
  void connect(HostLink link);
  /// Makes a copy that was forked for isolation the process that records.
  void take_over();
  [[nodiscard]] bool records() const { return is_original != nullptr && *is_original; }

  Orders orders;
  Selection selection;
  std::string closing_text;  ///< Printed when the framework has finished.

  std::optional<journal::Writer> writer;
  std::optional<Marker> marker;
  LocalController* local = nullptr;
  volatile bool* is_original = nullptr;
  void (*crash_witness)(int signal) noexcept = nullptr;

  // Recursive, because `exit` may be called by a signal handler or an in-process observer.
  std::recursive_mutex mutex;
  std::optional<std::string> suite;  ///< That the journal named last, if this process knows.
  std::string file;
  std::atomic<std::int64_t> failed_tests = 0;
  bool ended_test_failed = false;
  std::atomic<bool> run_has_ended = false;

  Work work;
  std::uint32_t claimed = 0;  ///< Of `work`'s tests.
  std::optional<bool> can_fork;
  bool is_forking = false;
  bool is_copy = false;
};

/// Prints why the journal cannot be written and ends the process, which the controller reports.
[[noreturn]] void abandon_host(const std::exception& error) noexcept;

}  // namespace proctor
