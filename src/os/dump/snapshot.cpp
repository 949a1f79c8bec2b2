#include "os/dump/snapshot.hpp"

#include <algorithm>

namespace proctor::os {
namespace {

std::vector<StoppedThread> with_first(std::vector<StoppedThread> threads, int id) {
  std::ranges::stable_sort(threads, {}, [&](const StoppedThread& thread) {
    return std::pair{!thread.registers, thread.id != id};
  });
  return threads;
}

}  // namespace

Snapshot::Snapshot(int process, const CrashNotice& notice)
    : pid{process},
      tracer{process},
      threads{with_first(tracer.threads(), notice.thread != 0 ? notice.thread : process)},
      memory{threads.front().id} {
  StoppedThread& first = threads.front();
  if (first.id != notice.thread || !first.registers) return;
  crashed = true;
  restore_context(memory, notice.context, *first.registers);
  signal = memory.read<siginfo_t>(notice.signal_information);
}

}  // namespace proctor::os
