#pragma once

#include <sys/user.h>

#include <cstdint>
#include <vector>

#include "os/dump/memory.hpp"

/// All that dumps and stacks need to know about the processor.
namespace proctor::os {

/// As `ptrace` and core files lay them out.
struct Registers {
  user_regs_struct general{};
#if defined(__aarch64__)
  user_fpsimd_struct floating{};
#else
  user_fpregs_struct floating{};
#endif
  Address thread_pointer = 0;
};

[[nodiscard]] std::uint16_t elf_machine() noexcept;

/// Of a thread that the calling thread traces and has stopped. Returns whether it could be read.
[[nodiscard]] bool read_registers(int thread, Registers& registers) noexcept;
/// Sets `registers` back to the `ucontext_t` at `context`, if that can be read.
void restore_context(const Memory& memory, Address context, Registers& registers);
/// Undoes a call that has run no instruction yet. Returns whether it could.
[[nodiscard]] bool return_to_caller(const Memory& memory, Registers& registers);

[[nodiscard]] Address program_counter(const Registers& registers) noexcept;
[[nodiscard]] Address stack_pointer(const Registers& registers) noexcept;
/// The general registers in the order of their DWARF numbers.
[[nodiscard]] std::vector<std::uint64_t> dwarf_registers(const Registers& registers);
/// Where the C library keeps its record of the thread.
[[nodiscard]] Range thread_descriptor(const Registers& registers) noexcept;

}  // namespace proctor::os
