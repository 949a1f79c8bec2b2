// Variants: plain
// What real tests do to their process. DIE_BY makes Properties.Second end it, and
// FAIL_IN names a place outside any test that fails.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <iostream>

#include "generated.hpp"

namespace {

/// With EARLY_THREAD, a thread that a static initialiser starts and a test needs.
std::promise<int> question;
std::future<int> answer =
    std::async(variable("EARLY_THREAD").empty() ? std::launch::deferred : std::launch::async,
               [asked = question.get_future()]() mutable { return asked.get() + 1; });

volatile std::sig_atomic_t last_signal = 0;

int wait_for(pid_t child) {
  int status = -1;
  ::waitpid(child, &status, 0);
  return status;
}

struct Door {
  MOCK_METHOD(void, open, ());
};

Door* leaked = nullptr;

struct Surroundings : testing::Environment {
  void SetUp() override {
    std::puts("environment up");
    testing::Test::RecordProperty("machine", "small");
    ASSERT_NE(variable("FAIL_IN"), "environment");
  }
  void TearDown() override { std::puts("environment down"); }
};
const testing::Environment* const surroundings = AddGlobalTestEnvironment(new Surroundings);

struct Properties : testing::Test {
  static void SetUpTestSuite() {
    RecordProperty("database", "empty");
    if (!variable("ODD_KEY").empty()) RecordProperty("not a name", "<>");
    ASSERT_NE(variable("FAIL_IN"), "suite");
    if (variable("FAIL_IN") == "mock") ON_CALL(*(leaked = new Door), open).WillByDefault([] {});
  }
};

}  // namespace

TEST(Usual, Passes) { std::cout << "no line break"; }
TEST(Usual, Fails) { EXPECT_EQ(std::string{"é"}, "e"); }
TEST(Usual, Throws) { throw std::runtime_error{"thrown"}; }
TEST(Usual, Skips) { GTEST_SKIP() << "not today"; }
TEST(Usual, DISABLED_Waits) { std::puts("ran after all"); }
TEST(Usual, CallsAMock) { Door{}.open(); }

TEST(UsualDeathTest, Aborts) {
  EXPECT_DEATH((std::fputs("last words", stderr), std::abort()), "^last words$");
}
TEST(UsualDeathTest, Exits) { EXPECT_EXIT(std::exit(3), testing::ExitedWithCode(3), "^$"); }
TEST(UsualDeathTest, Survives) { EXPECT_DEATH(std::fflush(stderr), ""); }

TEST_F(Properties, First) { RecordProperty("step", "only"); }
TEST_F(Properties, Second) {
  RecordProperty("step", "one");
  RecordProperty("kept", "yes");
  const std::string_view death = variable("DIE_BY");
  if (death.empty()) return;
  ADD_FAILURE() << "early";
  RecordProperty("step", "two");
  if (death == "exit") std::exit(0);
  if (death == "quick_exit") std::quick_exit(0);
  ADD_FAILURE() << "late";
  std::raise(SIGKILL);
}
TEST_F(Properties, Third) {}

TEST(Habit, Forks) {
  std::fflush(stdout);
  const pid_t child = ::fork();
  if (child == 0) {
    std::puts("from the child");
    std::exit(0);
  }
  EXPECT_EQ(wait_for(child), 0);
  EXPECT_EQ(::wait(nullptr), -1) << "the process has a child that no test made";
}

TEST(Habit, ForksAChildThatCrashes) {
  const pid_t child = ::fork();
  if (child == 0) std::abort();
  EXPECT_EQ(WTERMSIG(wait_for(child)), SIGABRT);
}

TEST(Habit, ForksAChildThatReturns) {
  std::fflush(stdout);
  if (const pid_t child = ::fork(); child != 0) wait_for(child);
}

TEST(Habit, ReadsStandardInput) {
  std::string line;
  std::getline(std::cin, line);
  EXPECT_EQ(line, "typed");
}

TEST(Habit, ChangesDirectory) { EXPECT_EQ(::chdir("/"), 0); }

TEST(Habit, ClosesDescriptors) {
  ::closefrom(3);
  // Enough to make the journal grow.
  RecordProperty("bulk", std::string(20'000, 'x'));
}

TEST(Habit, ClosesStandardStreams) {
  for (const int standard : {0, 1, 2}) ::close(standard);
}

TEST(Habit, RedirectsOutputForGood) { ASSERT_NE(std::freopen("elsewhere", "w", stdout), nullptr); }

TEST(Habit, CapturesOutput) {
  testing::internal::CaptureStdout();
  std::puts("captured");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "captured\n");
}

TEST(Habit, HandlesSignals) {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGSEGV, SIGABRT, SIGCHLD, SIGPIPE}) {
    sigset_t blocked{};
    ::sigprocmask(SIG_BLOCK, nullptr, &blocked);
    EXPECT_EQ(::sigismember(&blocked, signal), 0);
    const auto earlier = std::signal(signal, [](int number) { last_signal = number; });
    if (signal != SIGSEGV && signal != SIGABRT) {
      EXPECT_EQ(earlier, SIG_DFL) << signal;
    }
    std::raise(signal);
    EXPECT_EQ(last_signal, signal);
  }
}

/// The child lives until the pipe "release" has had a writer.
TEST(Habit, LeavesAChild) {
  const pid_t child = ::fork();
  if (child == 0) ::_exit(::open("release", O_RDONLY) < 0 ? 1 : 0);
  std::FILE* const file = std::fopen("child", "w");
  std::fprintf(file, "%d", child);
  std::fclose(file);
}

TEST(Habit, UsesAnEarlyThread) {
  question.set_value(1);
  EXPECT_EQ(answer.get(), 2);
}

TEST(Last, Passes) { std::fputs("still here\n", stderr); }
