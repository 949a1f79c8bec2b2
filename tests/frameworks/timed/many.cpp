// TESTS tests of one assertion each, in the framework that the build names.

#include <cstdlib>
#include <deque>
#include <string>

#if defined(WITH_doctest)
#include <doctest/doctest.h>

static void add_test(const std::string& name, int number) {
  using namespace doctest::detail;
  regTest(TestCase{[] { CHECK(true); }, __FILE__, static_cast<unsigned>(number),
                   doctest_detail_test_suite_ns::getCurrentTestSuite()} *
          name.c_str());
}
#elif defined(WITH_boost_test)
#include <boost/test/unit_test.hpp>

static void add_test(const std::string& name, int number) {
  using namespace boost::unit_test;
  framework::master_test_suite().add(
      make_test_case([] { BOOST_CHECK(true); }, name, __FILE__, number));
}
#else
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

static void add_test(const std::string& name, int /*number*/) {
  REGISTER_TEST_CASE(
      +[] { CHECK(true); }, name);
}
#endif

static const bool registered = [] {
  static std::deque<std::string> names;
  const char* const count = std::getenv("TESTS");
  for (int number = 0, end = count == nullptr ? 0 : std::atoi(count); number < end; ++number) {
    add_test(names.emplace_back("test " + std::to_string(number)), number);
  }
  return true;
}();
