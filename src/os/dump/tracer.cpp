#include "os/dump/tracer.hpp"

#include <sys/ptrace.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <map>
#include <system_error>

#include "os/file.hpp"

namespace proctor::os {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto patience = 2s;

/// The threads that the calling thread traces.
class Tracees {
 public:
  explicit Tracees(int pid) : pid_{pid}, tasks_{"/proc/" + std::to_string(pid) + "/task"} {}
  Tracees(const Tracees&) = delete;
  Tracees& operator=(const Tracees&) = delete;
  ~Tracees() {
    for (const auto& [id, tracee] : tracees_) {
      ::ptrace(PTRACE_DETACH, id, nullptr, std::intptr_t{tracee.pending_signal});
    }
  }

  std::vector<StoppedThread> stop_all() {
    // A thread may start another until it has stopped.
    while (seize_new_threads()) await_stops();

    std::vector<StoppedThread> threads;
    for (const auto& [id, tracee] : tracees_) {
      if (tracee.state != State::gone) threads.push_back(inspect(id));
    }
    if (std::ranges::none_of(threads, [](const auto& one) { return one.registers.has_value(); })) {
      errno = refusal_ != 0 ? refusal_ : threads.empty() ? ESRCH : ETIMEDOUT;
      throw_errno("attach with ptrace to process", std::to_string(pid_));
    }
    return threads;
  }

 private:
  enum class State : std::uint8_t { stopping, stuck, stopped, gone };
  struct Tracee {
    State state = State::stopping;
    int pending_signal = 0;
  };

  bool seize_new_threads() {
    bool found = false;
    std::error_code process_is_gone;
    for (std::filesystem::directory_iterator task{tasks_, process_is_gone}, end; task != end;
         task.increment(process_is_gone)) {
      const int id = std::stoi(task->path().filename());
      const auto [entry, is_new] = tracees_.try_emplace(id);
      if (!is_new) continue;
      if (::ptrace(PTRACE_SEIZE, id, nullptr, nullptr) == 0) {
        ::ptrace(PTRACE_INTERRUPT, id, nullptr, nullptr);
        found = true;
      } else {
        // A thread that has just ended is refused too, so only the refusal of all is an error.
        refusal_ = errno;
        entry->second.state = State::gone;
      }
    }
    return found;
  }

  void await_stops() {
    const auto deadline = Clock::now() + patience;
    for (auto& [id, tracee] : tracees_) {
      for (auto pause = 10us; tracee.state == State::stopping && !poll(id, tracee); pause *= 2) {
        if (Clock::now() > deadline) {
          tracee.state = State::stuck;
        } else {
          std::this_thread::sleep_for(std::min<Clock::duration>(pause, 100ms));
        }
      }
    }
  }

  /// Returns whether the thread has stopped or ended.
  static bool poll(int id, Tracee& tracee) {
    siginfo_t event{};
    const int result = ::waitid(P_PID, id, &event, WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL);
    if (result == 0 && event.si_pid == 0) return false;
    tracee.state = event.si_code == CLD_TRAPPED ? State::stopped : State::gone;
    // A thread that stopped on its way into a signal must still get it.
    if (event.si_code == CLD_TRAPPED && event.si_status < NSIG) {
      tracee.pending_signal = event.si_status;
    }
    return true;
  }

  [[nodiscard]] StoppedThread inspect(int id) const {
    StoppedThread thread{.id = id, .name = read_file(tasks_ / std::to_string(id) / "comm")};
    if (thread.name.ends_with('\n')) thread.name.pop_back();
    if (Registers registers; read_registers(id, registers)) thread.registers = registers;
    return thread;
  }

  int pid_;
  std::filesystem::path tasks_;
  std::map<int, Tracee> tracees_;
  int refusal_ = 0;
};

}  // namespace

Tracer::Tracer(int pid) : tracing_thread_{[this, pid] { trace(pid); }} {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return failure_ || !threads_.empty(); });
  if (!failure_) return;
  tracing_thread_.join();
  std::rethrow_exception(failure_);
}

Tracer::~Tracer() {
  {
    const std::lock_guard lock{mutex_};
    released_ = true;
  }
  changed_.notify_all();
  tracing_thread_.join();
}

void Tracer::trace(int pid) {
  Tracees tracees{pid};
  std::unique_lock lock{mutex_};
  try {
    threads_ = tracees.stop_all();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  changed_.notify_all();
  changed_.wait(lock, [this] { return failure_ || released_; });
}

}  // namespace proctor::os
