// A run worth reading. CRASH makes Checkout.ChargesTheSavedCard crash, HANG makes it wait for ever,
// and MARKUP is the name, the message and the output of one more test.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <numeric>
#include <vector>

#include "generated.hpp"

namespace {

const bool registered = [] {
  if (variable("MARKUP").empty()) return false;
  add_test(std::string{variable("MARKUP")}, std::string{variable("MARKUP")}, [] {
    std::printf("%s\n", variable("MARKUP").data());
    testing::Test::RecordProperty("Note", variable("MARKUP").data());
    ADD_FAILURE_AT(variable("MARKUP").data(), 1) << variable("MARKUP");
  });
  return true;
}();

}  // namespace

struct Card {
  int limit = 0;
};

const Card* find_saved_card() {
  static const Card saved{.limit = 500};
  std::fputs("looking up the saved card\n", stderr);
  while (!variable("HANG").empty()) ::pause();
  return variable("CRASH").empty() ? &saved : nullptr;
}

// NOLINTBEGIN(clang-analyzer-core.NullDereference)

/// Whether the bank accepts the payment.
[[gnu::noinline]] bool charge(const Card* card, int cents) {
  if (cents == 0) return true;
  return card->limit >= cents;
}

struct Coupon {
  int percent_off = 0;
};

// NOLINTEND(clang-analyzer-core.NullDereference)

int total(const std::vector<int>& prices, Coupon coupon = {}) {
  const int hundredths =
      std::accumulate(prices.begin(), prices.end(), 0) * (100 - coupon.percent_off);
  if (hundredths % 100 != 0) {
    std::printf("\x1b[33mWARN\x1b[0m cart: \x1b[1m%.2f\x1b[0m is not a whole number of cents\n",
                hundredths / 100.0);
  }
  return hundredths / 100;
}

TEST(Cart, StartsEmpty) { EXPECT_EQ(total({}), 0); }
TEST(Cart, AddsItems) { EXPECT_EQ(total({250, 199}), 449); }

TEST(Cart, RoundsADiscountToTheNearestCent) {
  const std::vector<int> items{250, 199};
  const Coupon spring{.percent_off = 15};
  EXPECT_EQ(total(items, spring), 382);
}

TEST(Checkout, ChargesTheSavedCard) { EXPECT_TRUE(charge(find_saved_card(), 449)); }

TEST(Checkout, ReachesTheBank) { GTEST_SKIP() << "no sandbox account is configured"; }

TEST(Checkout, SendsAReceipt) {
  RecordProperty("Owner", "billing");
  ::usleep(20'000);
  EXPECT_GT(total({1}), 0);
}
