#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "os/dump/registers.hpp"

namespace proctor::os {

struct StoppedThread {
  int id = 0;
  std::string name{};
  /// Missing for a thread that is stuck in the kernel, and so could not be stopped.
  std::optional<Registers> registers{};
};

/// Keeps every thread of a process stopped for as long as it lives. It never takes the process's
/// exit status, which stays for the parent.
class Tracer {
 public:
  /// Throws unless at least one thread stops.
  explicit Tracer(int pid);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer();

  [[nodiscard]] const std::vector<StoppedThread>& threads() const { return threads_; }

 private:
  void trace(int pid);

  // Not `std::future`, whose atomics look like a race to ThreadSanitizer when it instruments only
  // the tests.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<StoppedThread> threads_;
  std::exception_ptr failure_;
  bool released_ = false;
  // `ptrace` cannot let go of a thread that is stuck or has been killed, and the process could then
  // never be waited for. The kernel does let go when the tracing thread ends.
  std::thread tracing_thread_;
};

}  // namespace proctor::os
