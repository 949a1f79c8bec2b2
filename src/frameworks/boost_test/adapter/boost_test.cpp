#include <boost/test/debug.hpp>
#include <proctor/boost_test.hpp>

#include "flags.hpp"
#include "observer.hpp"

// BOOST_TEST_MODULE defines one of these, and a program may.
[[gnu::weak]] bool init_unit_test();
[[gnu::weak]] boost::unit_test::test_suite* init_unit_test_suite(int argc, char** argv);

#ifdef BOOST_TEST_DYN_LINK
// From <boost/test/unit_test.hpp>, which takes seconds to compile.
namespace boost::unit_test {
int unit_test_main(init_unit_test_func initialise, int argc, char** argv);
}
#else
// The static library has this function in one object file with a `main`.
#ifndef BOOST_TEST_NO_MAIN
#define BOOST_TEST_NO_MAIN
#endif
#include <boost/test/impl/unit_test_main.ipp>
#endif

// The library's own walks /proc before each test, which costs many times more than a small test.
// This takes its place in a shared library; for a static one, the build has the linker wrap it.
[[gnu::weak]] bool boost::debug::under_debugger() { return proctor::is_debugged(); }
extern "C" bool __wrap__ZN5boost5debug14under_debuggerEv() { return proctor::is_debugged(); }

namespace proctor::boost_test {
namespace {

namespace config = ut::runtime_config;

bool (*own_initialiser)() = nullptr;
Observer* observer = nullptr;

void adapt_settings(const Host& host) {
  // Boost.Test would jump out of a crash and go on with whatever state that left.
  if (!setting<bool>(config::btrt_auto_start_dbg))
    setting<bool>(config::btrt_catch_sys_errors) = false;
  // It takes away any stack for signal handlers after each test, and with this provides its own.
  setting<bool>(config::btrt_use_alt_stack) = true;
  if (host.shows_framework_console()) return;
  // A lower level asks for messages, which become the tests' output.
  if (ut::unit_test_log.get_stream(ut::OF_CLF) == &std::cout &&
      ut::unit_test_log.get_formatter(ut::OF_CLF)->get_log_level() > ut::log_warnings) {
    ut::unit_test_log.set_threshold_level(ut::OF_CLF, ut::log_nothing);
  }
  if (&ut::results_reporter::get_stream() == &std::cerr) {
    ut::results_reporter::set_level(ut::NO_REPORT);
  }
}

bool initialise() {
  ut::master_test_suite_t& master = ut::framework::master_test_suite();
  if (observer != nullptr) {
    adapt_settings(*entered_host);
    ut::framework::register_observer(*observer);
  }
  if (own_initialiser != nullptr) return own_initialiser();
  if (init_unit_test != nullptr) return init_unit_test();
  if (init_unit_test_suite == nullptr) return true;
  if (ut::test_suite* const suite = init_unit_test_suite(master.argc, master.argv))
    master.add(suite);
  return true;
}

int run_framework(int argc, char** argv) {
#ifdef BOOST_TEST_ALTERNATIVE_INIT_API
  return ut::unit_test_main(initialise, argc, argv);
#else
  const auto initialise_or_throw = [](int /*argc*/, char** /*argv*/) -> ut::test_suite* {
    if (!initialise()) throw ut::framework::setup_error{"test module initialization failed"};
    return nullptr;
  };
  return ut::unit_test_main(initialise_or_throw, argc, argv);
#endif
}

/// Boost.Test empties the files of its logs as soon as it reads their names.
void drop_reports(int& argc, char** argv) {
  for (const FrameworkFlag& flag : flags) {
    if (flag.role == Role::sums_up) ::unsetenv(flag.variable);
  }
  for (int index = 1; index < argc && std::string_view{argv[index]} != "--";) {
    const Claim claimed = claim(argv[index]);
    const int words = std::min(claimed.takes_next ? 2 : 1, argc - index);
    if (claimed.role == Role::sums_up) {
      std::rotate(argv + index, argv + index + words, argv + argc);
      argc -= words;
    } else {
      index += words;
    }
  }
}

void last_words(std::string_view signal) { observer->tell_of_crash(signal); }

}  // namespace

const Framework& framework() noexcept {
  static constexpr Framework boost_test = [] {
    Framework described{"boost.test", PROCTOR_COMPILER, PROCTOR_PREFIX_ONLY != 0, claim, inspect};
    described.needs_separator = true;
    return described;
  }();
  return boost_test;
}

void init(const Builder& builder, int& argc, char**& argv) {
  entered_host = &become_host(builder, framework(), argc, argv);
}

void init(int& argc, char**& argv) { entered_host = &become_host(framework(), argc, argv); }

// The observer must be on the real stack; see its `priority`.
[[gnu::no_sanitize_address]] int run(bool (*initialise)(), int argc, char** argv) {
  const bool has_acquired_nothing = entered_host == nullptr;
  init(argc, argv);
  Host& host = *entered_host;
  own_initialiser = initialise;
  if (!host.is_recording()) return host.finish(run_framework(argc, argv));

  if (host.takes_assignments() || host.lists_only()) drop_reports(argc, argv);
  Roster roster{host, last_words};
  Observer own_observer{host, roster, has_acquired_nothing};
  observer = &own_observer;
  const int exit_code = run_framework(argc, argv);
  ut::framework::deregister_observer(*std::exchange(observer, nullptr));
  return roster.finish(own_observer.was_idle() ? EXIT_SUCCESS : exit_code);
}

int run(int argc, char** argv) { return run(nullptr, argc, argv); }

}  // namespace proctor::boost_test
