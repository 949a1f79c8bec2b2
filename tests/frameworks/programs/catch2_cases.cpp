#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <proctor/catch2.hpp>

#include "scenes.hpp"

struct Common {};

TEST_CASE_METHOD(Common, "First", "[common][quick]") { CHECK(first()); }
TEST_CASE_METHOD(Common, "Answers", "[common]") { CHECK(answer() == 42); }
TEST_CASE_METHOD(Common, ODD_NAME, "[common]") { CHECK(odd()); }
TEST_CASE_METHOD(Common, "Misbehaves", "[common]") {
  SECTION("badly") { CHECK(misbehave()); }
}
TEST_CASE_METHOD(Common, "Last", "[common]") { CHECK(last()); }

TEST_CASE("sections") {
  SECTION("fine") { WARN("a remark"); }
  SECTION("outer") {
    INFO("the context");
    SECTION("inner") { CHECK(1 + 1 == 3); }
    SECTION("throwing") { throw "thrown text"; }  // NOLINT(misc-throw-by-value-catch-by-reference)
  }
}
TEST_CASE("generator") {
  const int value = GENERATE(1, 2, 3);
  CAPTURE(value);
  CHECK(value != 2);
}
TEST_CASE("should fail", "[!shouldfail]") { CHECK(false); }
TEST_CASE("should fail but passes", "[!shouldfail]") { SUCCEED(); }
TEST_CASE("may fail", "[!mayfail]") { CHECK(false); }
TEST_CASE("hidden", "[.][secret]") { FAIL("it ran"); }

#ifdef SKIP
TEST_CASE("skips") { SKIP("not today"); }
TEST_CASE("twin", "[one]") { SUCCEED(); }
TEST_CASE("twin", "[two]") { FAIL("the second twin"); }
#endif

extern "C" int own_main(int argc, char** argv) {
#ifdef SKIP
  Catch::Session& session = proctor::catch2::init(argc, argv);
  touch("acquired");
  if (const int code = session.applyCommandLine(argc, argv)) return code;
  return proctor::catch2::run();
#else
  proctor::catch2::init(argc, argv);
  touch("acquired");
  return proctor::catch2::run(argc, argv);
#endif
}
