#include "os/held_process.hpp"

#include <sys/resource.h>

#include <optional>

#include "os/descendants.hpp"
#include "os/dump/contents.hpp"
#include "os/dump/core_file.hpp"
#include "os/dump/frame_filter.hpp"
#include "os/dump/modules.hpp"
#include "os/dump/snapshot.hpp"
#include "os/dump/symbolizer.hpp"
#include "os/dump/unwinder.hpp"

namespace proctor::os {
namespace {

class HeldProcess final : public Process {
 public:
  HeldProcess(int pid, const CrashNotice& notice) : pid_{pid}, notice_{notice} {}

  [[nodiscard]] int id() const override { return pid_; }

  [[nodiscard]] std::string name() const override { return look_up(pid_).name; }

  [[nodiscard]] std::vector<ThreadStack> stacks() override {
    const Snapshot& process = snapshot();
    const Unwound& unwound = this->unwound();
    Symbolizer symbolizer{unwound.modules.get()};
    std::vector<ThreadStack> stacks;
    for (std::size_t index = 0; index < process.threads.size(); ++index) {
      ThreadStack stack{.id = process.threads[index].id,
                        .name = process.threads[index].name,
                        .crashed = index == 0 && process.crashed,
                        .frames = symbolizer.frames_of(unwound.backtraces[index])};
      if (stack.crashed && !process.signal) drop_sanitizer_report(stack.frames);
      drop_scaffolding(stack.frames);
      stacks.push_back(std::move(stack));
    }
    return stacks;
  }

  void dump(DumpType type, const std::filesystem::path& path, std::uint64_t most_bytes) override {
    const Snapshot& process = snapshot();
    write_core_file(process, type, choose_contents(process, type, backtraces_if_possible()), path,
                    most_bytes);
    if (process.crashed) {
      // A second core, from the kernel, would hold the environment.
      const rlimit none{};
      ::prlimit(process.memory.thread(), RLIMIT_CORE, &none, nullptr);
    }
  }

 private:
  struct Unwound {
    Modules modules;
    std::vector<Backtrace> backtraces;
  };

  const Snapshot& snapshot() { return snapshot_ ? *snapshot_ : snapshot_.emplace(pid_, notice_); }

  const Unwound& unwound() {
    if (unwound_) return *unwound_;
    Modules modules = list_modules(snapshot().memory);
    auto backtraces = unwind(snapshot(), modules.get());
    return unwound_.emplace(Unwound{std::move(modules), std::move(backtraces)});
  }

  /// A dump needs no libdw: without it, only the stacks that have to be cut lose outer frames.
  std::span<const Backtrace> backtraces_if_possible() {
    try {
      return unwound().backtraces;
    } catch (const std::runtime_error&) {
      return {};
    }
  }

  int pid_;
  CrashNotice notice_;
  std::optional<Snapshot> snapshot_;
  std::optional<Unwound> unwound_;
};

}  // namespace

std::unique_ptr<Process> examine(int pid, const CrashNotice& notice) {
  return std::make_unique<HeldProcess>(pid, notice);
}

}  // namespace proctor::os
