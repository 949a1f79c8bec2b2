// `Session::run` cannot be told which test is next, nor to stop. So this makes its steps itself,
// with Catch2's own filters, order, listeners and reporters.

#if !defined(PROCTOR_CATCH2_V2) && __has_include(<catch2/catch_session.hpp>)
#include "v3.hpp"
#else
#include "v2.hpp"
#endif

#include <cstdio>
#include <optional>
#include <proctor/catch2.hpp>
#include <utility>

#include "flags.hpp"
#include "listener.hpp"

namespace proctor::catch2 {
namespace {

/// Not a static object: at exit, that would outlive the registries that it cleans up.
Catch::Session* session = nullptr;
Catch::RunContext* running_context = nullptr;

void last_words(std::string_view signal) {
  if (running_context != nullptr) running_context->handleFatalErrorCondition(std::string{signal});
}

void enrol(Roster& roster, const std::vector<Test>& tests) {
  std::vector<Trait> traits;
  for (const Test& test : tests) {
    const Catch::TestCaseInfo& info = test.getTestCaseInfo();
    traits.clear();
    for (const auto& tag : info.tags) traits.push_back({category_trait, text_of(tag)});
    roster.add({text_of(info.className), info.name, info.lineInfo.file,
                static_cast<int>(info.lineInfo.line), traits.data(), traits.size()});
  }
}

/// Returns the filters that match no test.
std::vector<std::string> apply_filters(Roster& roster, const std::vector<Test>& tests,
                                       const Catch::Config& config) {
  std::vector<std::string> unmatched;
  std::vector<bool> is_matched(tests.size());
  for (const auto& match : config.testSpec().matchesByFilter(tests, config)) {
    if (match.tests.empty()) unmatched.push_back(match.name);
    for (const Test* test : match.tests) is_matched[test - tests.data()] = true;
  }
  const bool has_filters = config.testSpec().hasFilters() || has_invalid_filter(config);
  std::vector<std::size_t> wanted;
  std::vector<std::size_t> hidden;
  for (std::size_t test = 0; test < tests.size(); ++test) {
    if (!has_filters && tests[test].getTestCaseInfo().isHidden()) {
      hidden.push_back(test);
    } else if (!has_filters || is_matched[test]) {
      wanted.push_back(test);
    }
  }
  keep_own_shard(wanted, config);
  for (const std::size_t test : wanted) roster.want(test);
  for (const std::size_t test : hidden) roster.want(test, Wish::hidden);
  return unmatched;
}

Catch::Totals run_test(Catch::RunContext& context, Roster& roster, const Test& test) {
  running_context = &context;
  const Catch::Totals totals = context.runTest(test);
  running_context = nullptr;
  const Catch::TestCaseInfo& info = test.getTestCaseInfo();
  if (totals.testCases.failed == 0) {
    roster.end(is_skipped(totals) ? Ending::skipped : Ending::passed);
    return totals;
  }
  if (info.expectedToFail()) {
    roster.fail("The test passed, but is tagged [!shouldfail].", info.lineInfo.file,
                static_cast<int>(info.lineInfo.line));
  }
  roster.end(Ending::failed);
  return totals;
}

int run_tests(Host& host, Roster& roster) {
  Catch::ConfigData& data = session->configData();
  const Terms terms{1, data.abortAfter > 0};
  // Once aborting, Catch2 would run only the first section of each later test.
  if (host.takes_assignments()) data.abortAfter = -1;
  const auto config = configure(*session, host);
  if (is_invalid(*config)) return session->run();
  Catch::seedRng(*config);
  if (data.filenamesAsTags) tag_with_file_names(*config);

  const std::vector<Test>& tests = Catch::getAllTestCasesSorted(*config);
  enrol(roster, tests);
  const std::vector<std::string> unmatched = apply_filters(roster, tests, *config);
  roster.select();
  if (!roster.begin(terms)) return EXIT_SUCCESS;

  ListenerPointer audience =
      make_audience(config, host, ListenerPointer{new Listener{config, host, roster}});
  auto& reporter = *audience;
  Catch::RunContext context{config, std::move(audience)};
  open_run(context, *config);
  Catch::Totals totals;
  while (const std::optional<std::size_t> test = roster.next()) {
    if (context.aborting()) {
      reporter.skipTest(tests[*test].getTestCaseInfo());
    } else {
      roster.start(*test);
      totals += run_test(context, roster, tests[*test]);
    }
  }
  roster.close();
  for (const std::string& filter : unmatched) reporter.noMatchingTestCases(filter);
  return close_run(context, *config, totals, !unmatched.empty());
}

int run_tests_or_complain(Host& host, Roster& roster) {
#ifdef CATCH_CONFIG_DISABLE_EXCEPTIONS
  return run_tests(host, roster);
#else
  if (!Catch::getRegistryHub().getStartupExceptionRegistry().getExceptions().empty()) {
    return session->run();
  }
  try {
    return run_tests(host, roster);
  } catch (const std::exception& error) {
    Catch::cerr() << error.what() << std::endl;
    return error_code;
  }
#endif
}

bool is_query(const Catch::ConfigData& data) {
  return data.showHelp || data.libIdentify || data.listTests || data.listTags ||
         data.listReporters || has_own_query(data);
}

void wait_for_key(Catch::WaitForKeypress::When when, const Host& host) {
  if ((session->configData().waitForKeypress & when) == 0 || !host.shows_framework_console())
    return;
  Catch::cout() << "Press Enter to go on." << std::endl;
  static_cast<void>(std::getchar());
}

/// Catch2 would take another seed in each host, and so another order.
bool asks_for_any_seed(int argc, char** argv) {
  for (int index = 1; index < argc; ++index) {
    std::string flag = argv[index];
    if (flag == "--rng-seed" && index + 1 < argc) flag.append("=").append(argv[index + 1]);
    if (flag == "--rng-seed=time" || flag == "--rng-seed=random-device") return true;
  }
  return false;
}

bool wants_any_seed = false;

Catch::Session& enter(Host& host, int argc, char** argv) {
  entered_host = &host;
  if (session != nullptr) return *session;
  session = new Catch::Session;
  if (!host.is_recording()) return *session;
  wants_any_seed = asks_for_any_seed(argc, argv);
  if (!is_v2) session->configData().rngSeed = static_cast<unsigned>(host.seed());
  return *session;
}

}  // namespace

const Framework& framework() noexcept {
  static constexpr Framework catch2{"catch2", PROCTOR_COMPILER, PROCTOR_PREFIX_ONLY != 0, claim,
                                    inspect};
  return catch2;
}

Catch::Session& init(const Builder& builder, int& argc, char**& argv) {
  Host& host = become_host(builder, framework(), argc, argv);
  return enter(host, argc, argv);
}

Catch::Session& init(int& argc, char**& argv) {
  Host& host = become_host(framework(), argc, argv);
  return enter(host, argc, argv);
}

int run() {
  Host& host = host_after_init();
  Catch::ConfigData& data = session->configData();
  if (!host.is_recording() || is_query(data)) {
    const int exit_code = session->run();
    delete std::exchange(session, nullptr);
    return host.finish(exit_code);
  }
  if (wants_any_seed) data.rngSeed = static_cast<unsigned>(host.seed());
  Roster roster{host, last_words};
  wait_for_key(Catch::WaitForKeypress::BeforeStart, host);
  const int exit_code = run_tests_or_complain(host, roster);
  wait_for_key(Catch::WaitForKeypress::BeforeExit, host);
  // A copy would spend longer on freeing the other tests than on running its own.
  if (!host.is_isolated_copy()) delete std::exchange(session, nullptr);
  return roster.finish(exit_code);
}

int run(int argc, char** argv) {
  Catch::Session& own = init(argc, argv);
  const int exit_code = own.applyCommandLine(argc, argv);
  if (exit_code == 0) return run();
  delete std::exchange(session, nullptr);
  return entered_host->finish(exit_code);
}

}  // namespace proctor::catch2
