#pragma once

#include <memory>
#include <proctor/process.hpp>

#include "os/crash_notice.hpp"

namespace proctor::os {

/// A handle on the host `pid`, which waits in its crash handler. It attaches at first use, so
/// this never fails, and detaches when destroyed. `notice` came from the host: distrust it.
[[nodiscard]] std::unique_ptr<Process> examine(int pid, const CrashNotice& notice);

}  // namespace proctor::os
