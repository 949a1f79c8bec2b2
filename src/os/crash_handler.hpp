#pragma once

#include "os/crash_notice.hpp"

namespace proctor::os {

/// Runs on the dying thread, perhaps in a signal handler. The process dies once it returns.
using CrashCallback = void (*)(const CrashNotice& notice, bool by_sanitizer) noexcept;

/// Calls `callback` once, in this process only, when a sanitizer has printed its report and ends
/// it and, if `signals`, when a fault or `abort` is about to. The process then dies as it would
/// have. Handlers that were there first keep working.
void watch_for_crash(CrashCallback callback, bool signals) noexcept;

/// Moves the watch to a forked copy.
void watch_this_process() noexcept;

/// Never returns while another thread is in the callback. Unwatched, its crash would have ended
/// this thread at once, which must not go on to end a test or the process as if all were well.
void stop_if_another_thread_crashed() noexcept;

}  // namespace proctor::os
