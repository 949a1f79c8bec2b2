#include "os/alternate_stack.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <threads.h>

#include <atomic>
#include <csignal>
#include <memory>
#include <new>

// The C library's `pthread_create` in a static executable, where `dlsym` finds nothing.
extern "C" decltype(pthread_create) __pthread_create_2_1 __attribute__((weak));
extern "C" decltype(pthread_create) __interceptor_pthread_create __attribute__((weak));

namespace proctor::os {
namespace {

// A weak reference takes nothing from an archive. This one brings `__pthread_create_2_1` with it.
[[gnu::used]] constexpr auto links_thread_creation = &::thrd_create;

constinit std::atomic<bool> new_threads_get_stacks = false;

struct ReleaseStack {
  void operator()(char* memory) const noexcept {
    stack_t current{};
    if (::sigaltstack(nullptr, &current) == 0 && current.ss_sp == memory) {
      const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
      if (::sigaltstack(&none, nullptr) != 0) return;  // The thread is ending inside a handler.
    }
    ::munmap(memory, alternate_stack_size);
  }
};
using AlternateStack = std::unique_ptr<char, ReleaseStack>;

AlternateStack map_stack() noexcept {
  void* memory = ::mmap(nullptr, alternate_stack_size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  ::mprotect(memory, 1, PROT_NONE);  // A guard page.
  return AlternateStack{static_cast<char*>(memory)};
}

bool install_stack(const AlternateStack& memory) noexcept {
  stack_t current{};
  if (::sigaltstack(nullptr, &current) != 0 || (current.ss_flags & SS_DISABLE) == 0) return false;
  const stack_t stack{.ss_sp = memory.get(), .ss_flags = 0, .ss_size = alternate_stack_size};
  return ::sigaltstack(&stack, nullptr) == 0;
}

struct ThreadStart {
  void* (*routine)(void*);
  void* argument;
};
/// A `ThreadStart` travels in the new stack, because tests may count allocations.
constexpr std::size_t thread_start_offset = alternate_stack_size - sizeof(ThreadStart);

void* run_thread(void* memory) {
  const AlternateStack stack{static_cast<char*>(memory)};
  const ThreadStart start = *reinterpret_cast<ThreadStart*>(stack.get() + thread_start_offset);
  install_stack(stack);
  return start.routine(start.argument);
}

using CreateThread = int (*)(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*) noexcept;

CreateThread next_pthread_create() noexcept {
  static const CreateThread next =
      __pthread_create_2_1 != nullptr
          ? __pthread_create_2_1
          : reinterpret_cast<CreateThread>(::dlsym(RTLD_NEXT, "pthread_create"));
  return next;
}

int create_thread_with_stack(pthread_t* thread, const pthread_attr_t* attributes,
                             void* (*routine)(void*), void* argument) noexcept {
  char* const memory = map_stack().release();
  if (memory == nullptr) return next_pthread_create()(thread, attributes, routine, argument);

  new (memory + thread_start_offset) ThreadStart{routine, argument};
  const int error = next_pthread_create()(thread, attributes, run_thread, memory);
  if (error != 0) ReleaseStack{}(memory);
  return error;
}

}  // namespace

void provide_alternate_stacks() noexcept {
  // A sanitizer that follows threads sees to their stacks, and reports who called it to make them.
  new_threads_get_stacks = __interceptor_pthread_create == nullptr;
  AlternateStack stack = map_stack();
  // It is needed until the process has ended.
  if (stack && install_stack(stack)) [[maybe_unused]]
    const char* const kept = stack.release();
}

}  // namespace proctor::os

// Weak, so that a program's or a statically linked sanitizer's own definition takes its place.
extern "C" [[gnu::weak]] int pthread_create(pthread_t* newthread, const pthread_attr_t* attr,
                                            void* (*start_routine)(void*), void* arg) noexcept {
  using namespace proctor::os;
  const CreateThread create =
      new_threads_get_stacks ? create_thread_with_stack : next_pthread_create();
  return create(newthread, attr, start_routine, arg);
}
