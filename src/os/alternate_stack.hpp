#pragma once

#include <cstddef>

namespace proctor::os {

constexpr std::size_t alternate_stack_size = 256 << 10;

/// Gives this thread, and each that `pthread_create` starts from now on, a stack for signal
/// handlers, unless it has one. Without it no handler can run after a stack overflow.
void provide_alternate_stacks() noexcept;

}  // namespace proctor::os
