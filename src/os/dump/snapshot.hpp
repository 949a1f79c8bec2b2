#pragma once

#include <csignal>
#include <optional>
#include <vector>

#include "os/crash_notice.hpp"
#include "os/dump/memory.hpp"
#include "os/dump/tracer.hpp"

namespace proctor::os {

/// A stopped process, as it was when it crashed.
struct Snapshot {
  Snapshot(int process, const CrashNotice& notice);

  int pid;
  Tracer tracer;
  /// If `crashed`, the first is the thread that did, with the registers it had at that moment.
  std::vector<StoppedThread> threads;
  Memory memory;
  bool crashed = false;
  std::optional<siginfo_t> signal;
};

}  // namespace proctor::os
