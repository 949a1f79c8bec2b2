#include "os/crash_handler.hpp"

#include <dlfcn.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <utility>

#include "os/alternate_stack.hpp"

extern "C" {
void __sanitizer_set_death_callback(void (*callback)()) __attribute__((weak));
// `sigaction` under the name that sanitizers do not intercept. ThreadSanitizer's version hides its
// own handler, whose report would then be lost.
int __sigaction(int signal, const struct sigaction* action, struct sigaction* previous) noexcept;
}

namespace proctor::os {
namespace {

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};

constinit CrashCallback crash_callback = nullptr;
constinit int watched_process = 0;
constinit std::atomic<int> dying_thread = 0;
constinit std::array<struct sigaction, NSIG> earlier_actions{};
/// The signal that this thread has passed on to an earlier handler, which may be a sanitizer's.
[[gnu::tls_model("initial-exec")]] constinit thread_local CrashNotice passed_on{};

void announce(CrashNotice notice, bool by_sanitizer) noexcept {
  if (::getpid() != watched_process) return;
  notice.thread = ::gettid();
  int first = 0;
  if (dying_thread.compare_exchange_strong(first, notice.thread)) {
    crash_callback(notice, by_sanitizer);
  } else {
    // Dying now would cut short the examination of the thread that crashed first.
    stop_if_another_thread_crashed();
  }
}

void on_sanitizer_death() {
  ucontext_t here{};
  ::getcontext(&here);
  const auto address = reinterpret_cast<std::uintptr_t>(&here);
  // A handler that left by `longjmp` leaves a context that is no longer just above on this stack.
  const bool in_handler = passed_on.context - address < alternate_stack_size;
  announce(in_handler ? passed_on : CrashNotice{.context = address}, true);
}

void on_signal(int signal, siginfo_t* information, void* context);

/// Steps in front of whatever handles `signal` now.
void intercept(int signal) noexcept {
  struct sigaction action {};
  __sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_IGN || action.sa_sigaction == on_signal) return;
  earlier_actions[signal] = action;
  if (action.sa_handler == SIG_DFL) {
    action.sa_flags = 0;
    ::sigfillset(&action.sa_mask);
  }
  action.sa_sigaction = on_signal;
  action.sa_flags |= SA_SIGINFO | SA_ONSTACK;
  __sigaction(signal, &action, nullptr);
}

void pass_on(const CrashNotice& notice, siginfo_t* information, void* context) {
  const struct sigaction earlier = earlier_actions[notice.signal];
  const CrashNotice outer = std::exchange(passed_on, notice);
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(notice.signal, information, context);
  } else {
    earlier.sa_handler(notice.signal);
  }
  passed_on = outer;

  // A handler gives up by restoring the default and letting the signal come again.
  const int error = errno;
  struct sigaction now {};
  __sigaction(notice.signal, nullptr, &now);
  if (now.sa_handler == SIG_DFL) intercept(notice.signal);
  errno = error;
}

void on_signal(int signal, siginfo_t* information, void* context) {
  const CrashNotice notice{.signal = signal,
                           .signal_information = reinterpret_cast<std::uintptr_t>(information),
                           .context = reinterpret_cast<std::uintptr_t>(context)};
  if (earlier_actions[signal].sa_handler != SIG_DFL) return pass_on(notice, information, context);

  announce(notice, false);
  // The signal is blocked here, so it arrives when this returns, in the frame that failed.
  __sigaction(signal, &earlier_actions[signal], nullptr);
  ::raise(signal);
}

void watch_sanitizers() noexcept {
  if (__sanitizer_set_death_callback == nullptr) return;
  __sanitizer_set_death_callback(on_sanitizer_death);
  // GCC's undefined behaviour runtime is a library of its own, with its own callback.
  if (void* library = ::dlopen("libubsan.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
    using Setter = decltype(&__sanitizer_set_death_callback);
    auto set = reinterpret_cast<Setter>(::dlsym(library, "__sanitizer_set_death_callback"));
    if (set != nullptr) set(on_sanitizer_death);
  }
}

}  // namespace

void watch_this_process() noexcept { watched_process = ::getpid(); }

void watch_for_crash(CrashCallback callback, bool signals) noexcept {
  crash_callback = callback;
  watch_this_process();
  watch_sanitizers();
  if (!signals) return;
  provide_alternate_stacks();
  for (const int signal : fatal_signals) intercept(signal);
}

void stop_if_another_thread_crashed() noexcept {
  const int crashed = dying_thread.load(std::memory_order_relaxed);
  if (crashed == 0 || crashed == ::gettid()) return;
  while (true) ::pause();
}

}  // namespace proctor::os
