// Tests that give the console something to say. Each suite is run on its own, by a filter.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

namespace {

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

void print_to_both(const char* name) {
  std::printf("stdout of %s\n", name);
  std::fprintf(stderr, "stderr of %s\n", name);
}

TEST(Mixed, Passes) {
  print_to_both("Passes");
  RecordProperty("owner", "a&b");
}

TEST(Mixed, Fails) {
  print_to_both("Fails");
  ADD_FAILURE_AT("src/stack.cpp", 12) << "wanted <4>";
}

TEST(Mixed, Skips) {
  print_to_both("Skips");
  GTEST_SKIP() << "no GPU";
}

TEST(Mixed, DISABLED_Fails) { FAIL(); }

using Values = testing::TestWithParam<int>;
TEST_P(Values, Pass) {}
INSTANTIATE_TEST_SUITE_P(Some, Values, testing::Values(7));

TEST(Arguments, AreShown) {
  std::string shown;
  for (const std::string& argument : testing::internal::GetArgvs()) shown += "<" + argument + ">";
  FAIL() << shown;
}

TEST(Flaky, FailsTheSecondTime) {
  static int runs = 0;
  EXPECT_NE(++runs, 2);
}

// The words are a sanitizer's; what matters to the console is only that they were printed.
void print_sanitizer_report() {
  std::fputs("sum.cpp:3:9: runtime error: signed integer overflow\n", stderr);
}

TEST(Survivor, OfUndefinedBehaviour) { print_sanitizer_report(); }

TEST(Loud, Fails) {
  const char* text =
      "::error::a\n ##[error]b ##vso[task.complete]c\r\x1b[2J\x1b]0;title\a\x1b[31mred";
  std::puts(text);
  FAIL() << text;
}

struct Odd : testing::Test {
  void TestBody() override { FAIL(); }
};

TEST(Waiting, Fails) { FAIL(); }

// Waits until the named pipe has been opened and closed.
TEST(Waiting, AtTheGateWithALongName) {
  const char* gate = std::getenv("GATE");
  ASSERT_NE(gate, nullptr);
  std::ifstream{gate}.get();
}

TEST(Dying, First) {}
TEST(Dying, Second) { std::raise(SIGKILL); }
TEST(Dying, Third) {}
TEST(Dying, Fourth) {}

struct BrokenSetUp : testing::Test {
  static void SetUpTestSuite() { FAIL() << "no database"; }
};
TEST_F(BrokenSetUp, NeverRuns) {}

struct BrokenTearDown : testing::Test {
  static void TearDownTestSuite() { FAIL() << "still connected"; }
};
TEST_F(BrokenTearDown, Passes) {}

struct Mock {
  MOCK_METHOD(void, call, ());
};

TEST(Leaking, AMock) {
  static auto* const mock = new Mock;
  EXPECT_CALL(*mock, call());
}

struct Environment : testing::Environment {
  void SetUp() override {
    if (is_set("ENVIRONMENT_FAILS")) ADD_FAILURE() << "no network";
    if (is_set("ENVIRONMENT_OVERFLOWS")) print_sanitizer_report();
  }
};

[[maybe_unused]] const bool started = [] {
  testing::AddGlobalTestEnvironment(new Environment);
  if (const char* name = std::getenv("ODD_NAME")) {
    testing::RegisterTest("Odd", name, nullptr, nullptr, __FILE__, __LINE__,
                          [] { return new Odd; });
  }
  if (is_set("CHATTY_START")) std::puts("starting up");
  std::fflush(stdout);
  if (is_set("DYING_START")) std::raise(SIGKILL);
  return true;
}();

}  // namespace
