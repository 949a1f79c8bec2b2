#include <gtest/gtest.h>

#include <proctor/gtest.hpp>

#include "scenes.hpp"

TEST(Common, First) { EXPECT_TRUE(first()); }
TEST(Common, Answers) { EXPECT_EQ(answer(), 42); }

namespace {

class Odd : public testing::Test {
  void TestBody() override { EXPECT_TRUE(odd()); }
};
const auto* const odd_test =
    testing::RegisterTest("Common", ODD_NAME, nullptr, nullptr, __FILE__, __LINE__,
                          []() -> testing::Test* { return new Odd; });

}  // namespace

TEST(Common, Misbehaves) { EXPECT_TRUE(misbehave()); }
TEST(Common, Last) { EXPECT_TRUE(last()); }

extern "C" int own_main(int argc, char** argv) {
  proctor::gtest::init(argc, argv);
  touch("acquired");
  return proctor::gtest::run();
}
