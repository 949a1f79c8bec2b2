#pragma once

#include <memory>
#include <proctor/launcher.hpp>

namespace proctor::os {

/// Forks a host with these standard streams. Returns null in the host.
[[nodiscard]] std::unique_ptr<HostProcess> fork_host(int standard_output, int standard_error);

}  // namespace proctor::os
