#include "os/dump/unwinder.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

namespace proctor::os {
namespace {

/// A stack deeper than `longest_whole` is shown by its ends.
constexpr std::size_t longest_whole = 128;
constexpr std::size_t inner_calls = 32;
constexpr std::size_t outer_calls = 16;
/// Calls followed in one process, beyond which each thread gets only `longest_whole`. An overflow
/// of the usual 8 MiB stack has at most half as many.
constexpr std::size_t call_budget = 1 << 20;

/// Gives libdw the registers and the memory of one thread at a time.
class Unwinder {
 public:
  Unwinder(const Memory& memory, Dwfl* modules) : memory_{memory}, modules_{modules} {
    static constexpr Dwfl_Thread_Callbacks callbacks = [] {
      Dwfl_Thread_Callbacks all{};
      all.next_thread = [](Dwfl*, void*, void**) { return 0; };
      all.get_thread = [](Dwfl*, pid_t, void* self, void** thread) {
        *thread = self;
        return true;
      };
      all.memory_read = [](Dwfl*, Dwarf_Addr address, Dwarf_Word* word, void* self) {
        return static_cast<Unwinder*>(self)->read(address, *word);
      };
      all.set_initial_registers = [](Dwfl_Thread* thread, void* self) {
        return static_cast<Unwinder*>(self)->start(thread);
      };
      return all;
    }();
    if (!libdw().dwfl_attach_state(modules, nullptr, memory.thread(), &callbacks, this)) {
      throw std::runtime_error{std::string{"cannot unwind: "} + libdw().dwfl_errmsg(-1)};
    }
  }

  Backtrace unwind(int thread, const Registers& registers) {
    registers_ = registers;
    backtrace_ = {};
    calls_.clear();
    const Address first = program_counter(registers);
    const MappedRange* code = memory_.mapping_at(first);
    if (code == nullptr || !code->executable) {
      // A call through a bad pointer. No table describes that place, but it has made no frame yet.
      calls_.push_back({.address = first});
      if (!return_to_caller(memory_, registers_)) return finish();
    }
    const auto visit = [](Dwfl_Frame* frame, void* self) -> int {
      return static_cast<Unwinder*>(self)->add(frame) ? DWARF_CB_OK : DWARF_CB_ABORT;
    };
    // An error means that the stack can be followed no further; what was found is still true.
    libdw().dwfl_getthread_frames(modules_, thread, visit, this);
    if (failure_) std::rethrow_exception(failure_);
    return finish();
  }

 private:
  bool start(Dwfl_Thread* thread) const {
    const auto values = dwarf_registers(registers_);
    libdw().dwfl_thread_state_register_pc(thread, program_counter(registers_));
    return libdw().dwfl_thread_state_registers(thread, 0, static_cast<unsigned>(values.size()),
                                               values.data());
  }

  bool read(Address address, Dwarf_Word& word) noexcept try {
    if (!cached_.contains(address) || cached_.end - address < sizeof word) {
      // Saved registers lie on both sides of the first word that is asked for.
      const Address begin = address - address % 1024;
      cached_ = {begin, begin + memory_.read(begin, cache_)};
      if (!cached_.contains(address) || cached_.end - address < sizeof word) return false;
    }
    std::memcpy(&word, &cache_[address - cached_.begin], sizeof word);
    if (calls_.size() <= longest_whole) backtrace_.links.push_back(address);
    return true;
  } catch (const std::exception&) {
    failure_ = std::current_exception();
    return false;
  }

  bool add(Dwfl_Frame* frame) {
    Address address = 0;
    bool interrupted = false;
    if (!libdw().dwfl_frame_pc(frame, &address, &interrupted)) return false;
    calls_.push_back({.address = address, .is_return_address = !interrupted});
    backtrace_.abandoned = ++followed_ > call_budget && calls_.size() > longest_whole;
    return !backtrace_.abandoned;
  }

  Backtrace finish() {
    auto inner_end = calls_.end();
    if (calls_.size() > longest_whole) {
      inner_end = calls_.begin() + inner_calls;
      if (!backtrace_.abandoned) backtrace_.outer.assign(calls_.end() - outer_calls, calls_.end());
      backtrace_.skipped = calls_.size() - inner_calls - backtrace_.outer.size();
    }
    backtrace_.inner.assign(calls_.begin(), inner_end);
    return std::move(backtrace_);
  }

  const Memory& memory_;
  Dwfl* modules_;
  std::array<char, 8192> cache_{};
  Range cached_;
  std::size_t followed_ = 0;
  std::exception_ptr failure_;

  Registers registers_;
  std::vector<Call> calls_;
  Backtrace backtrace_;
};

}  // namespace

std::vector<Backtrace> unwind(const Snapshot& snapshot, Dwfl* modules) {
  Unwinder unwinder{snapshot.memory, modules};
  std::vector<Backtrace> backtraces;
  backtraces.reserve(snapshot.threads.size());
  for (const StoppedThread& thread : snapshot.threads) {
    backtraces.push_back(thread.registers ? unwinder.unwind(thread.id, *thread.registers)
                                          : Backtrace{});
  }
  return backtraces;
}

}  // namespace proctor::os
