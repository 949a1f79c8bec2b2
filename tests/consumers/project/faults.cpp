#include <gtest/gtest.h>

#include <climits>
#include <cstdlib>
#include <thread>

namespace {

volatile int number = INT_MAX;
int* volatile escaped = nullptr;

/// Counts of these lines show a static initialiser or destructor that ran twice, or never.
struct Lifetime {
  Lifetime() { escaped = nullptr; }
  ~Lifetime() { number = 0; }
} lifetime;

}  // namespace

TEST(CleanDeathTest, Exits) { EXPECT_EXIT(std::exit(3), testing::ExitedWithCode(3), ""); }

TEST(Clean, Loops) {
  for (int round = 0; round < 7; ++round) {
    EXPECT_GT(number, round);
  }
}

TEST(Fault, UsesFreedMemory) {
  escaped = new int{};
  delete escaped;
  number = *escaped;
}

TEST(Fault, Leaks) {
  for (int round = 0; round < 10; ++round) escaped = new int{};
}

TEST(Fault, Races) {
  std::thread other{[] { number = 1; }};
  number = 2;
  other.join();
}

TEST(Fault, Overflows) { number = number + 1; }
