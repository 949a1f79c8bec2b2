#pragma once

#include <span>

namespace proctor::os {

/// Each variable as `NAME=VALUE`. Valid until one is set or unset.
[[nodiscard]] std::span<const char* const> environment() noexcept;

}  // namespace proctor::os
