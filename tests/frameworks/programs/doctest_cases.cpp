#include <doctest/doctest.h>

#include <proctor/doctest.hpp>

#include "scenes.hpp"

TEST_SUITE("Common") {
  TEST_CASE("First" * doctest::description("comes first")) { CHECK(first()); }
  TEST_CASE("Answers") { CHECK(answer() == 42); }
  TEST_CASE(ODD_NAME) { CHECK(odd()); }
  TEST_CASE("Misbehaves") {
    SUBCASE("badly") { CHECK(misbehave()); }
  }
  TEST_CASE("Last") { CHECK(last()); }
}

TEST_CASE("subcases") {
  SUBCASE("fine") { MESSAGE("a remark"); }
  SUBCASE("outer") {
    INFO("the context");
    SUBCASE("inner") { CHECK(1 + 1 == 3); }
    SUBCASE("throwing") { throw "thrown text"; }  // NOLINT(misc-throw-by-value-catch-by-reference)
  }
}
TEST_CASE("should fail" * doctest::should_fail()) { CHECK(false); }
TEST_CASE("should fail but passes" * doctest::should_fail()) {}
TEST_CASE("may fail" * doctest::may_fail()) { CHECK(false); }
TEST_CASE("fails too seldom" * doctest::expected_failures(2)) { CHECK(false); }
TEST_CASE("skipped" * doctest::skip()) { FAIL("it ran"); }
TEST_CASE("twin") {}
TEST_CASE("twin") { FAIL("the second twin"); }

extern "C" int own_main(int argc, char** argv) {
  proctor::doctest::init(argc, argv);
  touch("acquired");
  doctest::Context context{argc, argv};
  context.addFilter("test-suite", "Common");
  return proctor::doctest::run(context);
}
