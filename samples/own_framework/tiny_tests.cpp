#include <cstdlib>

#include "tiny.hpp"

TINY_TEST(adds) { TINY_CHECK(1 + 1 == 2); }
TINY_TEST(divides) { TINY_CHECK(7 / 2 == 4); }
TINY_TEST(crashes_on_request) {
  if (std::getenv("DEMO_CRASH") != nullptr) std::abort();
}
