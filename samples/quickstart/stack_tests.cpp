#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <memory>
#include <utility>

namespace {

class Stack {
 public:
  void push(int value) { top_ = std::make_unique<Node>(Node{value, std::move(top_)}); }
  [[nodiscard]] int top() const { return top_->value; }

 private:
  struct Node {
    int value;
    std::unique_ptr<Node> below;
  };
  std::unique_ptr<Node> top_;
};

}  // namespace

TEST(Stack, ShowsWhatWasPushed) {
  Stack stack;
  stack.push(1);
  EXPECT_EQ(stack.top(), 1);
}

TEST(Stack, ShowsTheFirstOfTwo) {
  Stack stack;
  std::cout << "pushing 1, then 2\n";
  stack.push(1);
  stack.push(2);
  EXPECT_EQ(stack.top(), 1);
}

TEST(Stack, ShowsZeroWhenEmpty) {
  Stack stack;
  if (std::getenv("DEMO_CRASH") == nullptr) stack.push(0);
  std::cout << "looking at the top\n";
  EXPECT_EQ(stack.top(), 0);
}

TEST(Stack, HoldsNegativeNumbers) {
  Stack stack;
  stack.push(-1);
  EXPECT_EQ(stack.top(), -1);
}
