// Each test crashes in a way that leaves a different stack. Run one at a time.
// A `// mark:` comment names its line for the end-to-end tests.
// Variants: optimised asan ubsan tsan

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>
#include <thread>

namespace scene {

int* volatile nowhere = nullptr;
volatile int progress = 0;
char* volatile heap_text = nullptr;
char* volatile reservation = nullptr;

[[gnu::always_inline]] inline void poke(int* target) {
  *target = 1;  // mark: poke
}

[[gnu::noinline]] void fault() {
  progress = 42;
  poke(nowhere);  // mark: fault
  progress = 0;
}

[[gnu::noinline]] int recurse(int depth) {
  const volatile int kept = depth;
  return depth == INT_MAX ? 0 : recurse(depth + 1) + kept;
}

[[gnu::noinline]] void fault_under_large_frame() {
  volatile char buffer[3 << 20];
  for (volatile char& byte : buffer) byte = 1;
  fault();
  buffer[0] = 0;
}

[[gnu::noinline]] void idle(std::atomic<int>& started) {
  ++started;
  while (progress >= 0) pause();
}

void outlive_a_faulting_thread() {
  static std::atomic<pid_t> doomed = 0;
  std::thread{[] {
    doomed = gettid();
    fault();
  }}.detach();
  // The thread sleeps only in a crash handler. Without one the process is gone by then.
  for (char state = 'R'; state != 'S' && state != 't';) {
    if (doomed == 0) continue;
    FILE* status = std::fopen(("/proc/self/task/" + std::to_string(doomed) + "/stat").c_str(), "r");
    ASSERT_EQ(std::fscanf(status, "%*d %*s %c", &state), 1);
    std::fclose(status);
  }
}

/// Returns `text` reversed, so that the executable itself does not hold the result.
std::string reversed(std::string_view text) { return {text.rbegin(), text.rend()}; }

}  // namespace scene

// This store keeps the call before it from becoming a jump, which would take the test off the
// stack.
#define STAY() (scene::progress = 0)

TEST(Scene, Passes) { SUCCEED(); }

TEST(Scene, Faults) {
  scene::fault();  // mark: test
  STAY();
}

TEST(Scene, Aborts) {
  std::abort();  // mark: abort
}

TEST(Scene, CallsNull) {
  void (*volatile function)() = nullptr;
  function();  // mark: null
  STAY();
}

TEST(Scene, OverflowsTheStack) { scene::progress = scene::recurse(0); }

TEST(Scene, OverflowsTheStackOfAThread) {
  std::thread{[] { scene::progress = scene::recurse(0); }}.join();
}

TEST(Scene, FaultsInAThread) {
  std::thread{[] {
    scene::fault();  // mark: thread
    STAY();
  }}.join();
}

TEST(Scene, EndsThreadsInEveryWay) {
  const auto mappings = [] {
    std::ifstream maps{"/proc/self/maps"};
    return std::count(std::istreambuf_iterator<char>{maps}, {}, '\n');
  };
  const auto returns = [](void* value) { return value; };
  const auto exits = [](void* value) -> void* { pthread_exit(value); };
  const auto before = mappings();
  for (int round = 0; round < 500; ++round) {
    pthread_t thread{};
    void* result = nullptr;
    ASSERT_EQ(pthread_create(&thread, nullptr, round % 2 == 0 ? +returns : +exits, &round), 0);
    ASSERT_EQ(pthread_join(thread, &result), 0);
    ASSERT_EQ(result, &round);
  }
  EXPECT_LT(mappings(), before + 200);
}

TEST(Scene, FaultsAtExit) {
  std::atexit([] {
    scene::fault();  // mark: exit
    STAY();
  });
}

[[maybe_unused]] static const bool initialised = [] {
  if (std::getenv("SCENE_FAULTS_AT_START") != nullptr) scene::fault();  // mark: start
  return STAY(), true;
}();

TEST(Scene, UsesFreedMemory) {
  scene::heap_text = static_cast<char*>(std::malloc(8));
  std::free(scene::heap_text);
  scene::progress = *scene::heap_text == 'a' ? 1 : 0;  // mark: freed
}

TEST(Scene, OverflowsAnInteger) {
  scene::progress = INT_MAX;
  scene::progress = scene::progress + 1;  // mark: integer
}

TEST(Scene, Races) {
  std::atomic<bool> written = false;
  std::thread other{[&] {
    scene::progress = 1;
    written.store(true, std::memory_order_relaxed);
  }};
  while (!written.load(std::memory_order_relaxed)) std::this_thread::yield();
  scene::progress = 2;  // mark: race
  other.join();
}

TEST(Scene, HasALargeFrame) {
  scene::fault_under_large_frame();
  STAY();
}

TEST(Scene, ThrowsInAThread) {
  std::thread{[] {
    throw std::runtime_error{"nobody catches this"};  // mark: throw
  }}.join();
}

TEST(Scene, FaultsInTwoThreads) {
  std::atomic<int> ready = 0;
  const auto race = [&] {
    ++ready;
    while (ready < 2) std::this_thread::yield();
    scene::fault();
  };
  std::thread other{race};
  race();
  other.join();
}

TEST(Scene, FaultsAmongManyThreads) {
  constexpr int count = 200;
  std::atomic<int> started = 0;
  for (int index = 0; index < count; ++index) std::thread{scene::idle, std::ref(started)}.detach();
  while (started < count) std::this_thread::yield();
  constexpr std::size_t heap_size = 64 << 20;
  scene::heap_text = static_cast<char*>(std::memset(std::malloc(heap_size), 1, heap_size));
  pthread_setname_np(pthread_self(), "the \"culprit\"");
  scene::fault();
  STAY();
}

TEST(Scene, ReturnsWhileAThreadFaults) { scene::outlive_a_faulting_thread(); }

TEST(Scene, ExitsWhileAThreadFaults) {
  std::atexit([] {
    scene::outlive_a_faulting_thread();
    _exit(0);
  });
}

TEST(Scene, FaultsWithMemoryInUse) {
  ASSERT_NE(dlopen("libresolv.so.2", RTLD_NOW), nullptr);
  scene::heap_text = static_cast<char*>(std::malloc(64));
  std::strcpy(scene::heap_text, scene::reversed("paeh eht ni").c_str());

  constexpr std::size_t size = std::size_t{1} << 30;
  scene::reservation = static_cast<char*>(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  scene::reservation[size / 2] = 7;
  scene::fault();
  STAY();
}

TEST(Scene, FaultsWithSecrets) {
  char late[] = "erofeb-tes-ton";
  std::reverse(std::begin(late), std::end(late) - 1);
  setenv("SCENE_LATE", late, 1);
  explicit_bzero(late, sizeof late);

  static char copy[64];
  std::strncpy(copy, std::getenv("SCENE_TOKEN"), sizeof copy - 1);
  scene::heap_text = strdup(copy);
  scene::fault();
  STAY();
}

TEST(Scene, Raises) { std::raise(std::atoi(std::getenv("SCENE_SIGNAL"))); }

TEST(Scene, Exits) { _exit(0); }

TEST(Scene, FaultsWithoutAHandler) {
  std::signal(SIGSEGV, SIG_DFL);
  scene::fault();
}

TEST(Scene, FaultsWhenTraced) {
  // A process has at most one tracer, so every other is denied. This one only passes signals on.
  int attached[2];
  ASSERT_EQ(pipe(attached), 0);
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  const pid_t host = getpid();
  if (fork() == 0) {
    const char outcome = ptrace(PTRACE_SEIZE, host, nullptr, nullptr) == 0 ? 'y' : 'n';
    if (write(attached[1], &outcome, 1) != 1) _exit(1);
    for (int status = 0; waitpid(host, &status, __WALL) == host && WIFSTOPPED(status);) {
      ptrace(PTRACE_CONT, host, nullptr, std::intptr_t{WSTOPSIG(status)});
    }
    _exit(0);
  }
  char outcome = 0;
  ASSERT_EQ(read(attached[0], &outcome, 1), 1);
  ASSERT_EQ(outcome, 'y');
  scene::fault();
}

TEST(Scene, FaultsWhenFilesCannotGrow) {
  // To the controller this is a disk that fills up: reports fit, a dump does not.
  const rlimit small{.rlim_cur = 64 << 10, .rlim_max = 64 << 10};
  ASSERT_EQ(prlimit(getppid(), RLIMIT_FSIZE, &small, nullptr), 0);
  scene::fault();
}

TEST(SceneDeathTest, ChildrenDieAsWithoutProctor) {
  EXPECT_EXIT(std::abort(), testing::KilledBySignal(SIGABRT), "^$");
  EXPECT_EXIT(std::raise(SIGTRAP), testing::KilledBySignal(SIGTRAP), "^$");
  EXPECT_DEATH(scene::fault(), "");
  EXPECT_DEATH(scene::recurse(0), "");
}
