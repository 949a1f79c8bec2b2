// Variants: asan
// Every test passes. TROUBLE names what goes wrong outside them.
#include <gmock/gmock.h>
#include <unistd.h>

#include "generated.hpp"

namespace {

void step(const std::string& name) {
  if (variable("TROUBLE") == "fail_" + name) ADD_FAILURE() << "trouble in " << name;
  if (variable("TROUBLE") == "crash_" + name) {
    std::fprintf(stderr, "trouble in %s\n", name.c_str());
    std::abort();
  }
  if (variable("TROUBLE") == "exit_" + name) {
    std::fprintf(stderr, "trouble in %s\n", name.c_str());
    ::_exit(name == "destructor" ? 4 : 0);
  }
}

struct Environment : testing::Environment {
  void SetUp() override { step("environment_set_up"); }
  void TearDown() override { step("environment_tear_down"); }
};

struct Global {
  Global() {
    step("constructor");
    testing::AddGlobalTestEnvironment(new Environment);
  }
  Global(const Global&) = delete;
  Global& operator=(const Global&) = delete;
  ~Global() { step("destructor"); }
} const global;

struct Fixture : testing::Test {
  static void SetUpTestSuite() { step("suite_set_up"); }
  static void TearDownTestSuite() { step("suite_tear_down"); }
};

struct Mock {
  MOCK_METHOD(void, call, ());
};

void* volatile escaped = nullptr;

}  // namespace

TEST_F(Fixture, Passes) { SUCCEED(); }

TEST(Last, MayLeak) {
  if (variable("TROUBLE") == "leaked_mock") {
    auto* const mock = new Mock;
    EXPECT_CALL(*mock, call());
    escaped = mock;
  }
  for (int block = 0; block < 10 && variable("TROUBLE") == "leaked_memory"; ++block) {
    escaped = std::malloc(1234);
  }
}
