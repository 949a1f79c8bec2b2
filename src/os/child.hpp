#pragma once

#include <functional>
#include <memory>
#include <proctor/launcher.hpp>

namespace proctor::os {

/// Forks a host with these standard streams. Returns null in the host.
[[nodiscard]] std::unique_ptr<HostProcess> fork_host(int standard_output, int standard_error);

/// Forks a host for isolation. The copy, in which this returns zero, cannot outlive the host.
[[nodiscard]] int fork_copy();
[[nodiscard]] ExitStatus await_copy(int pid);
/// Calls `end`, which must not return, in a copy that prints nothing.
[[nodiscard]] ExitStatus run_in_silent_copy(const std::function<void()>& end);

}  // namespace proctor::os
