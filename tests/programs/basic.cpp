// Variants: plain
#include <gtest/gtest.h>

#include <cstdio>

TEST(Math, Adds) {
  RecordProperty("Ticket", "T-1");
  RecordProperty("Owner", "arithmetic");
  RecordProperty("Priority", 2);
  std::puts("adding");
  EXPECT_EQ(2 + 2, 4);
}

TEST(Math, Fails) {
  std::puts("about to fail");
  std::fputs("a complaint\n", stderr);
  EXPECT_EQ(2 + 2, 5) << "first";
  ADD_FAILURE() << "second";
}

TEST(Math, Skips) { GTEST_SKIP() << "not on this machine"; }

TEST(Math, DISABLED_Waits) { FAIL(); }

using Sizes = testing::TestWithParam<int>;
TEST_P(Sizes, ArePositive) { EXPECT_GT(GetParam(), 0); }
INSTANTIATE_TEST_SUITE_P(Small, Sizes, testing::Values(1, 2));

template <class T>
using Numbers = testing::Test;
using NumberTypes = testing::Types<int, double>;
TYPED_TEST_SUITE(Numbers, NumberTypes, );
TYPED_TEST(Numbers, StartAtZero) { EXPECT_EQ(TypeParam{}, 0); }
