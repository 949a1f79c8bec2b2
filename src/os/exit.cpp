#include "os/exit.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

extern "C" void __lsan_do_leak_check() __attribute__((weak));

namespace proctor::os {
namespace {

using Hook = void (*)(int);
constinit Hook last_hook = nullptr;

// Libraries are finalised by one exit handler. A handler added from within it runs after it.
[[gnu::destructor]] void schedule_last_hook() {
  if (last_hook != nullptr) at_exit(last_hook);
}

}  // namespace

void at_last_moment(void (*hook)(int exit_code)) noexcept { last_hook = hook; }

void at_exit(void (*hook)(int exit_code)) noexcept {
  ::on_exit([](int exit_code, void* own) { reinterpret_cast<Hook>(own)(exit_code & 0xff); },
            reinterpret_cast<void*>(hook));
}

void check_for_leaks() noexcept {
  if (__lsan_do_leak_check != nullptr) __lsan_do_leak_check();
}

void die_soon() noexcept {
  constexpr unsigned seconds = 10;
  std::signal(SIGALRM, SIG_DFL);
  sigset_t only{};
  ::sigaddset(&only, SIGALRM);
  ::pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  ::alarm(seconds);
}

void allow_debugger() noexcept { ::prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); }

}  // namespace proctor::os
