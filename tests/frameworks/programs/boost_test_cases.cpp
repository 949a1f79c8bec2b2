#include <boost/test/data/monomorphic/generators/xrange.hpp>
#include <boost/test/data/test_case.hpp>
#include <boost/test/unit_test.hpp>
#include <proctor/boost_test.hpp>
#include <stdexcept>

#include "scenes.hpp"

namespace ut = boost::unit_test;

struct Configuration {
  Configuration() {
    if (is_scene("configuration")) throw std::runtime_error{"no licence"};
  }
};
BOOST_TEST_GLOBAL_CONFIGURATION(Configuration);

struct Global {
  Global() {
    std::puts("global set-up");
    if (is_scene("global")) throw std::runtime_error{"no database"};
  }
};
BOOST_TEST_GLOBAL_FIXTURE(Global);

BOOST_AUTO_TEST_SUITE(Common, *ut::label("common"))
BOOST_AUTO_TEST_CASE(First, *ut::label("quick")) { BOOST_CHECK(first()); }
BOOST_AUTO_TEST_CASE(Answers) { BOOST_CHECK_EQUAL(answer(), 42); }
static const bool has_odd_test = [] {
  ut::test_case* const test = BOOST_TEST_CASE([] { BOOST_CHECK(odd()); });
  test->p_name.value = ODD_NAME;
  ut::framework::current_auto_test_suite().add(test);
  return true;
}();
BOOST_AUTO_TEST_CASE(Misbehaves) { BOOST_CHECK(misbehave()); }
BOOST_AUTO_TEST_CASE(Last) { BOOST_CHECK(last()); }
BOOST_AUTO_TEST_SUITE_END()

static bool is_prepared = false;

BOOST_AUTO_TEST_CASE(needs_preparation, *ut::depends_on("outer/inner/prepares")) {
  BOOST_CHECK(is_prepared);
}
BOOST_AUTO_TEST_CASE(needs_failure, *ut::depends_on("outer/with_context")) { BOOST_FAIL("it ran"); }
BOOST_AUTO_TEST_CASE(disabled, *ut::disabled()) { BOOST_FAIL("it ran"); }
// Boost.Test would set this off against the failure of that scene, and exit with another code.
BOOST_AUTO_TEST_CASE(expects_failure, *ut::expected_failures(is_scene("fail") ? 0 : 1)) {
  BOOST_CHECK(false);
}
BOOST_AUTO_TEST_CASE(throws) { throw std::runtime_error{"thrown text"}; }
BOOST_AUTO_TEST_CASE(reads_arguments) {
  const auto& master = ut::framework::master_test_suite();
  std::printf("last argument: %s\n", master.argv[master.argc - 1]);
  BOOST_WARN_MESSAGE(false, "a remark");
}

static void set_outer_up() {
  if (is_scene("outer_crashes")) std::abort();
  if (!is_scene("outer_flaky") || exists("tried")) return;
  touch("tried");
  throw std::runtime_error{"not yet"};
}
static void tear_outer_down() { BOOST_CHECK(!is_scene("outer_spoilt") || !is_prepared); }

BOOST_AUTO_TEST_SUITE(outer, *ut::fixture(&set_outer_up, &tear_outer_down))
BOOST_AUTO_TEST_CASE(harmless) { BOOST_CHECK(true); }
BOOST_AUTO_TEST_CASE(with_context) {
  BOOST_TEST_CONTEXT("the context") BOOST_CHECK_EQUAL(1 + 1, 3);
}
BOOST_AUTO_TEST_SUITE(inner)
BOOST_AUTO_TEST_CASE(prepares) {
  BOOST_REQUIRE(odd());
  is_prepared = true;
}
BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(broken, *ut::fixture(+[] { throw std::runtime_error{"no server"}; }))
BOOST_AUTO_TEST_CASE(never_runs) { BOOST_FAIL("it ran"); }
BOOST_AUTO_TEST_SUITE_END()

BOOST_DATA_TEST_CASE(data, ut::data::xrange(2), value) { BOOST_CHECK(value != 1); }

extern "C" int own_main(int argc, char** argv) {
  proctor::boost_test::init(argc, argv);
  touch("acquired");
  return proctor::boost_test::run(argc, argv);
}
