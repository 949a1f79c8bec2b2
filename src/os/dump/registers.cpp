#include "os/dump/registers.hpp"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <ucontext.h>

#include <algorithm>
#include <csignal>
#include <cstddef>
#include <iterator>

namespace proctor::os {
namespace {

/// More than glibc's `struct pthread` takes.
constexpr std::uint64_t descriptor_size = 2560;

template <class Set>
bool read_set(int thread, std::uintptr_t kind, Set& set) noexcept {
  iovec buffer{.iov_base = &set, .iov_len = sizeof set};
  return ::ptrace(PTRACE_GETREGSET, thread, kind, &buffer) == 0 && buffer.iov_len == sizeof set;
}

Address machine_context(Address context) { return context + offsetof(ucontext_t, uc_mcontext); }

}  // namespace

#if defined(__x86_64__)

std::uint16_t elf_machine() noexcept { return EM_X86_64; }

bool read_registers(int thread, Registers& registers) noexcept {
  if (!read_set(thread, NT_PRSTATUS, registers.general)) return false;
  read_set(thread, NT_FPREGSET, registers.floating);
  registers.thread_pointer = registers.general.fs_base;
  return true;
}

void restore_context(const Memory& memory, Address context, Registers& registers) {
  const auto saved = memory.read<mcontext_t>(machine_context(context));
  if (!saved) return;
  using General = user_regs_struct;
  // In the order of REG_R8 to REG_EFL.
  constexpr decltype(&General::r8) order[] = {
      &General::r8,  &General::r9,  &General::r10, &General::r11, &General::r12, &General::r13,
      &General::r14, &General::r15, &General::rdi, &General::rsi, &General::rbp, &General::rbx,
      &General::rdx, &General::rax, &General::rcx, &General::rsp, &General::rip, &General::eflags};
  static_assert(std::size(order) == REG_EFL + 1);
  for (std::size_t index = 0; index < std::size(order); ++index) {
    registers.general.*order[index] = saved->gregs[index];
  }
  registers.general.orig_rax = ~0ULL;  // Not in a system call.
  registers.floating = memory.read<user_fpregs_struct>(reinterpret_cast<Address>(saved->fpregs))
                           .value_or(registers.floating);
}

bool return_to_caller(const Memory& memory, Registers& registers) {
  const auto return_address = memory.read<Address>(registers.general.rsp);
  if (!return_address) return false;
  registers.general.rip = *return_address - 1;
  registers.general.rsp += sizeof(Address);
  return true;
}

Address program_counter(const Registers& registers) noexcept { return registers.general.rip; }
Address stack_pointer(const Registers& registers) noexcept { return registers.general.rsp; }

std::vector<std::uint64_t> dwarf_registers(const Registers& registers) {
  const user_regs_struct& all = registers.general;
  return {all.rax, all.rdx, all.rcx, all.rbx, all.rsi, all.rdi, all.rbp, all.rsp, all.r8,
          all.r9,  all.r10, all.r11, all.r12, all.r13, all.r14, all.r15, all.rip};
}

Range thread_descriptor(const Registers& registers) noexcept {
  return {registers.thread_pointer, registers.thread_pointer + descriptor_size};
}

#elif defined(__aarch64__)

std::uint16_t elf_machine() noexcept { return EM_AARCH64; }

bool read_registers(int thread, Registers& registers) noexcept {
  if (!read_set(thread, NT_PRSTATUS, registers.general)) return false;
  read_set(thread, NT_FPREGSET, registers.floating);
  read_set(thread, NT_ARM_TLS, registers.thread_pointer);
  return true;
}

void restore_context(const Memory& memory, Address context, Registers& registers) {
  const Address machine = machine_context(context);
  registers.general = memory.read<user_regs_struct>(machine + offsetof(mcontext_t, regs))
                          .value_or(registers.general);
  const auto floating = memory.read<fpsimd_context>(machine + offsetof(mcontext_t, __reserved));
  if (!floating || floating->head.magic != FPSIMD_MAGIC) return;
  std::ranges::copy(floating->vregs, registers.floating.vregs);
  registers.floating.fpsr = floating->fpsr;
  registers.floating.fpcr = floating->fpcr;
}

bool return_to_caller(const Memory& /*memory*/, Registers& registers) {
  constexpr int link_register = 30;
  registers.general.pc = registers.general.regs[link_register] - 1;
  return true;
}

Address program_counter(const Registers& registers) noexcept { return registers.general.pc; }
Address stack_pointer(const Registers& registers) noexcept { return registers.general.sp; }

std::vector<std::uint64_t> dwarf_registers(const Registers& registers) {
  std::vector<std::uint64_t> values(std::begin(registers.general.regs),
                                    std::end(registers.general.regs));
  values.push_back(registers.general.sp);
  return values;
}

Range thread_descriptor(const Registers& registers) noexcept {
  return {registers.thread_pointer - descriptor_size,
          registers.thread_pointer + 2 * sizeof(Address)};
}

#else
#error "Proctor supports x86-64 and AArch64"
#endif

}  // namespace proctor::os
