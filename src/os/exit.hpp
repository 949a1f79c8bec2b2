#pragma once

namespace proctor::os {

/// Calls `hook` with the exit code as late in `exit` as possible: after static destructors, those
/// of shared libraries included, and coverage writers. The hook may call `exit` with another code.
void at_last_moment(void (*hook)(int exit_code)) noexcept;

/// Runs LeakSanitizer's check now, if it is linked. It ends the process when it finds a leak.
void check_for_leaks() noexcept;

/// Kills this process if it is still there after some seconds, whatever state it is in.
void die_soon() noexcept;

/// Lets any debugger of this user attach.
void allow_debugger() noexcept;

/// Like `atexit`, for a hook that needs the exit code.
void at_exit(void (*hook)(int exit_code)) noexcept;

}  // namespace proctor::os
