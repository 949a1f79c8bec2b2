// Plain Catch2, for its JUnit reports.
#include <catch2/catch.hpp>
#include <csignal>

TEST_CASE("adds") { CHECK(2 + 2 == 4); }
TEST_CASE("has sections") {
  SECTION("good") { CHECK(true); }
  SECTION("bad") { CHECK(2 + 2 == 5); }
}
TEST_CASE("may fail", "[!mayfail]") { CHECK(false); }
TEST_CASE("should fail", "[.][!shouldfail]") { CHECK(true); }
TEST_CASE("dies", "[.]") { std::raise(SIGSEGV); }
