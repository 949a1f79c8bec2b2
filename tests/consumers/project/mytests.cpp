#include <gtest/gtest.h>

#include <cstdlib>
#include <proctor/gtest.hpp>

#ifndef NEWER_STANDARD
static_assert(__cplusplus == 201703L, "linking Proctor must not raise the standard");
#endif

TEST(Shop, Opens) { RecordProperty("Door", "front"); }
TEST(Shop, Skips) { GTEST_SKIP(); }
TEST(Shop, Fails) { FAIL() << "sold out"; }
TEST(Shop, DISABLED_Waits) {}

using Shelves = testing::TestWithParam<int>;
TEST_P(Shelves, Stand) { EXPECT_GE(GetParam(), 0); }
INSTANTIATE_TEST_SUITE_P(All, Shelves, testing::Range(0, 20));

using Till = testing::TestWithParam<int>;
TEST_P(Till, Crashes) { std::abort(); }
INSTANTIATE_TEST_SUITE_P(Last, Till, testing::Values(0));
