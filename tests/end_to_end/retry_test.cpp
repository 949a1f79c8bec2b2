#include <gmock/gmock.h>

#include "support/crowd.hpp"
#include "support/readers.hpp"
#include "support/trx.hpp"

namespace {

using support::crowd;
using support::logged;
using support::Trx;
using support::xpath;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::UnorderedElementsAre;

constexpr const char* retry_twice = "--retry-failed-tests=2";

/// The process of each run of `uid`.
std::vector<int> processes_of(const support::Finished& run, std::string_view uid) {
  std::vector<int> processes;
  for (const auto& step : logged(*run.scratch, "start")) {
    if (step.name == uid) processes.push_back(step.pid);
  }
  return processes;
}

TEST(Retry, PutsEachTestOnceInEveryReportWithAllItsAttempts) {
  const auto run = crowd("A.Passes A.Flaky=fail_once A.Fails=fail")
                       .run(support::with_reports({retry_twice, "--gtest_output=xml:g.xml"}));
  EXPECT_EQ(run.exit_code, 2) << run;
  const auto processes = processes_of(run, "A.Fails");
  EXPECT_THAT(std::set(processes.begin(), processes.end()), SizeIs(3));
  EXPECT_THAT(processes_of(run, "A.Passes"), SizeIs(1));

  const Trx trx{run};
  EXPECT_THAT(trx.names_with("Passed"), ElementsAre("A.Passes", "A.Flaky"));
  EXPECT_THAT(trx.notes, HasSubstr("passed on a retry: 1\nA.Flaky"));
  EXPECT_THAT(xpath(trx.path, "//InnerResults//Message"),
              ElementsAre(HasSubstr("the first time"), HasSubstr("A.Fails"), HasSubstr("A.Fails")));
  for (const auto& file : {run.results() / "r.xml", *run.scratch / "g.xml"}) {
    EXPECT_THAT(xpath(file, "//testcase"), SizeIs(3)) << file;
    EXPECT_THAT(xpath(file, "//testcase[not(failure)]/flakyFailure/stackTrace"),
                ElementsAre(HasSubstr("the first time")));
    EXPECT_THAT(xpath(file, "//testcase[failure]/rerunFailure"), SizeIs(2));
  }
  EXPECT_THAT(support::jq(run.results() / "r.json", ".results | .summary.flaky, .tests[].retries"),
              ElementsAre("1", "null", "1", "2"));
  support::expect_every_reader_to_count(run.results(), {.passed = 2, .failed = 1});
  support::expect_valid_reports(run.results());
}

TEST(Retry, CallsATestThatThenPassesFlakyAndFailsOnlyOnRequest) {
  const auto run =
      crowd("A.One=fail_once A.Two=fail_once")
          .run({retry_twice, "--retry-failed-tests-delay=1", "--gtest_output=json:g.json"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, ContainsRegex("failed A.One .*Retry 1: running 2 failures again.*"
                                     "passed A.One [^\n]*\\[flaky, attempt 2\\].*"
                                     "Flaky tests:\n  A.One \\(failed 1 of 2 times\\).*"
                                     "Passed!.*total: 2\n  failed: 0.*flaky: 2"));
  EXPECT_THAT(run.out, Not(HasSubstr("Failures:")));
  EXPECT_THAT(
      support::jq(*run.scratch / "g.json",
                  ".flaky, .failures, (.testsuites[0].testsuite[0].flaky_failures | length)"),
      ElementsAre("2", "0", "1"));

  const auto strict = crowd("A.One=fail_once").run({retry_twice, "--fail-on-flaky"});
  EXPECT_EQ(strict.exit_code, 2) << strict;
  EXPECT_THAT(strict.out, HasSubstr("flaky: 1 (--fail-on-flaky)"));
}

TEST(Retry, TakesTimeoutsButCrashesOnlyOnRequest) {
  const std::string script = "A.Crashes=crash_once A.Hangs=hang_once A.Last";
  const auto run = crowd(script).run({retry_twice, "--test-timeout=1s", "--report-trx"});
  EXPECT_EQ(run.exit_code, 7) << run;
  EXPECT_THAT(Trx{run}.names_with("Passed"), ElementsAre("A.Hangs", "A.Last"));
  EXPECT_THAT(run.out, HasSubstr("final without --retry-crashes"));

  for (const char* dialect : {"--dialect=platform", "--dialect=framework"}) {
    const auto lenient =
        crowd("A.Crashes=crash_once").run({retry_twice, "--retry-crashes", dialect});
    EXPECT_EQ(lenient.exit_code, 0) << lenient;
  }
}

TEST(Retry, LeavesASanitizersFindingFinal) {
  const auto run =
      crowd("A.Overflows=overflow_once", "crowd_ubsan").run({retry_twice, "--dialect=framework"});
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(processes_of(run, "A.Overflows"), SizeIs(1));
  if (support::build_directory().filename() == "asan") return;  // Its reports end the process.

  const auto lenient =
      crowd("A.Overflows=overflow_once", "crowd_ubsan").run({retry_twice, "--retry-crashes"});
  EXPECT_EQ(lenient.exit_code, 0) << lenient;
  EXPECT_THAT(lenient.out, HasSubstr("with sanitizer reports: 1"));
}

TEST(Retry, ThatSkipsLeavesTheFailure) {
  const auto run = crowd("A.One=fail_then_skip").run({retry_twice, "--dialect=framework"});
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out, Not(HasSubstr("SKIPPED")));
}

TEST(Retry, OfATestThatANewProcessLacksKeepsTheResults) {
  const auto run = crowd("A.Passes A.OfProcess=fail").run({retry_twice, "--report-trx"});
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_THAT(Trx{run}.names(), ElementsAre("A.Passes", HasSubstr("A.OfProcess")));
  EXPECT_THAT(run.err, HasSubstr("refused the retry"));
}

TEST(Retry, FollowsEachSelectionThatADriverExecutes) {
  const auto run = support::Program{"extended"}.run({"--one-by-one", retry_twice, "--report-trx"});
  EXPECT_THAT(Trx{run}.names(), ElementsAre("Own.Fails", "Own.Passes")) << run;
  EXPECT_THAT(xpath(Trx{run}.path, "//InnerResults/*"), SizeIs(2));
}

TEST(Retry, KeepsTheAttachmentsOfEveryAttempt) {
  const auto run =
      support::Program{"attaching"}.run({retry_twice, "--filter-uid=Fixture.Fails", "--report-ctrf",
                                         "--report-ctrf-filename=r.json"});
  const auto files = support::jq(
      run.results() / "r.json",
      R"(.results.tests[0] | ., .retryAttempts[] | .attachments[].path | select(endswith(".png")))");
  EXPECT_THAT(std::set(files.begin(), files.end()), SizeIs(3)) << run;
}

TEST(Retry, StopsPastEitherThreshold) {
  const std::pair<const char*, int> cases[] = {{"--retry-failed-tests-max-tests=1", 2},
                                               {"--retry-failed-tests-max-tests=2", 0},
                                               {"--retry-failed-tests-max-percentage=49", 2},
                                               {"--retry-failed-tests-max-percentage=50", 0}};
  for (const auto& [limit, exit_code] : cases) {
    const auto run = crowd("A.One=fail_once A.Two=fail_once A.Three A.Four A.Five=skip")
                         .run({retry_twice, limit});
    EXPECT_EQ(run.exit_code, exit_code) << limit << run;
    EXPECT_EQ(run.err.find("No test is retried: 2 of 4") != std::string::npos, exit_code == 2);
  }
}

TEST(Retry, FollowsTheConfigAndItsRules) {
  const auto program = crowd("A.Usual=fail B.More=fail C.Never=fail");
  program.scratch().write("testconfig.json", R"({
      "commandLineOptions": {"retry-failed-tests": 1, "retry-failed-tests-delay": "1ms"},
      "tests": [{"match": "B.*", "retries": 3}, {"match": "C.*", "retries": 0}]})");
  const auto run = program.run({"--parallel=2"});
  EXPECT_THAT(processes_of(run, "A.Usual"), SizeIs(2)) << run;
  EXPECT_THAT(processes_of(run, "B.More"), SizeIs(4));
  EXPECT_THAT(processes_of(run, "C.Never"), SizeIs(1));
}

TEST(Retry, RunsWhatFailFastHadSkipped) {
  const auto run = crowd("A.One=fail_once A.Two=fail_once B.Fails=fail B.Last")
                       .run({retry_twice, "--gtest_fail_fast", "--report-trx"});
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_THAT(Trx{run}.names_with("Passed"), ElementsAre("A.One", "A.Two"));
  EXPECT_THAT(Trx{run}.names_with("Failed"), ElementsAre("B.Fails"));
  EXPECT_THAT(processes_of(run, "B.Last"), IsEmpty());
}

TEST(Retry, RunsTheRepetitionsThatFailFastHadKeptBack) {
  const auto run = crowd("A.Flaky=fail_once A.Last")
                       .run({retry_twice, "--parallel=1", "--gtest_fail_fast", "--gtest_repeat=2"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(processes_of(run, "A.Last"), SizeIs(2));
}

TEST(Retry, MakesUpForTheChecksThatALostProcessMissed) {
  const auto leak = crowd("A.Leaks=leak_mock A.Hangs=hang_once")
                        .run({retry_twice, "--test-timeout=1s", "--report-trx"});
  EXPECT_EQ(leak.exit_code, 7) << leak;
  EXPECT_THAT(Trx{leak}.at("crowd.Process exit").message, HasSubstr("leaked mock"));

  const auto mess = crowd("Fixture.Pollutes=pollute Fixture.Crashes=crash_once")
                        .env("TEAR_DOWN", "need_clean")
                        .run({retry_twice, "--retry-crashes", "--report-trx"});
  EXPECT_THAT(Trx{mess}.names_with("Failed"), ElementsAre("Fixture.TearDownTestSuite")) << mess;

  const auto flaky =
      crowd("A.Wavers=fail_alternately A.Crashes=crash_once").run({retry_twice, "--retry-crashes"});
  EXPECT_EQ(flaky.exit_code, 0) << flaky;
}

TEST(Retry, MakesUpForMissedChecksAlsoBesideAFailureThatWillBeExcused) {
  const auto program = crowd("Q.Fails=fail A.Leaks=leak_mock A.Hangs=hang_once");
  const auto run = program.run({retry_twice, "--test-timeout=1s", "--allow-known-flaky",
                                "--quarantine-file", program.scratch().write("q.txt", "Q.*\n")});
  EXPECT_EQ(run.exit_code, 7) << run;
}

TEST(Retry, DoesNotEndARunThatRepeatsForEver) {
  const auto run = crowd("A.Hangs=hang")
                       .run({retry_twice, "--gtest_repeat=-1", "--test-timeout=200ms",
                             "--maximum-failed-tests=2"});
  EXPECT_EQ(run.exit_code, 13) << run;
}

TEST(Retry, RunsAgainOnlyTheTestsThatSharedALostProcess) {
  using Runs = std::vector<std::size_t>;
  for (const auto& [isolation, expected] : {std::pair{"--isolation=none", Runs{2, 2, 1}},
                                            {"--isolation=suite", {1, 2, 1}},
                                            {"--isolation=test", {1, 1, 1}}}) {
    const auto run = crowd("A.Other B.Before B.Crashes=crash_once B.After")
                         .run({retry_twice, "--retry-crashes", isolation});
    EXPECT_EQ(run.exit_code, 0) << run;
    Runs runs;
    for (const char* uid : {"A.Other", "B.Before", "B.After"})
      runs.push_back(processes_of(run, uid).size());
    EXPECT_EQ(runs, expected) << isolation;
  }
}

TEST(HandedOutTests, DoNotPassWhenMainRunsThemASecondTime) {
  for (const char* way : {"--parallel=2", "--isolation=test", retry_twice}) {
    const auto run = support::Program{"own_main"}
                         .env("STYLE", "init")
                         .env("AGAIN", "1")
                         .run({way, "--gtest_filter=Own.SeesItsFlag", "--", "--port=80"});
    EXPECT_EQ(run.exit_code, 2) << run;
    EXPECT_THAT(run.out, HasSubstr("runs the tests more than once"));
  }
}

TEST(RetryOfAPhase, RunsTheTestsThatItsFailureHadSkipped) {
  for (const auto& [variable, phase] : {std::pair{"SET_UP", "Fixture.SetUpTestSuite"},
                                        {"TEAR_DOWN", "Fixture.TearDownTestSuite"},
                                        {"ENVIRONMENT", "crowd.Global environment set-up"}}) {
    const auto run = crowd("Fixture.One Fixture.Two A.Other")
                         .env(variable, "fail_once")
                         .run({retry_twice, "--report-trx"});
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(Trx{run}.names_with("Passed"),
                UnorderedElementsAre(phase, "Fixture.One", "Fixture.Two", "A.Other"));
    EXPECT_THAT(run.out, HasSubstr("flaky: 1\n"));
  }
}

TEST(RetryOfAPhase, IsNotFooledByOneTestThatGoesThroughItAlone) {
  const auto run = crowd("Fixture.Pollutes=pollute Fixture.Flaky=fail_once")
                       .env("TEAR_DOWN", "need_clean")
                       .run({retry_twice, "--report-trx"});
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_THAT(Trx{run}.names_with("Failed"), ElementsAre("Fixture.TearDownTestSuite"));
  EXPECT_THAT(xpath(Trx{run}.path, "//InnerResults/*[@testName='Fixture.TearDownTestSuite']"),
              SizeIs(2));
}

TEST(RetryOfAPhase, ProvesNothingIfItsTestsAreSkipped) {
  const auto run = crowd("Fixture.One").env("ENVIRONMENT", "fail_then_skip").run({retry_twice});
  EXPECT_EQ(run.exit_code, 2) << run;
}

TEST(RetryOfAPhase, LeavesADeathAtExitFinal) {
  const auto run = crowd("A.Leaks=leak_mock A.Flaky=fail_once").run({retry_twice, "--report-trx"});
  EXPECT_EQ(run.exit_code, 7) << run;
  EXPECT_THAT(Trx{run}.names_with("Failed"), ElementsAre("crowd.Process exit"));
}

std::size_t occurrences(const std::string& text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

using DrawnConsole = testing::TestWithParam<const char*>;

TEST_P(DrawnConsole, HasEachBlockWholeAndOneSummary) {
  const auto run = crowd("A.Crashes=crash A.Prints=print A.Fails=fail B.Skips=skip B.DISABLED_Off")
                       .run({"--dialect=framework", GetParam()});
  EXPECT_NE(run.exit_code, 0) << run;
  EXPECT_THAT(
      run.out,
      AllOf(HasSubstr("[ RUN      ] A.Prints\nA.Prints 1\nA.Prints 2\n[       OK ] A.Prints ("),
            ContainsRegex("] A.Fails\n[^\n]*crowd.cpp:[0-9]+: Failure\nFailed\nA.Fails\n"
                          "\\[  FAILED  ] A.Fails \\("),
            HasSubstr("[  SKIPPED ] B.Skips ("), HasSubstr("4 tests from 2 test suites ran."),
            HasSubstr("[  PASSED  ] 1 test.\n"), HasSubstr(" 2 FAILED TESTS\n"),
            HasSubstr("YOU HAVE 1 DISABLED TEST")));
  EXPECT_EQ(occurrences(run.out, "PASSED"), 1U);
  EXPECT_EQ(occurrences(run.out + run.err, "SIGABRT"), 1U);
}

INSTANTIATE_TEST_SUITE_P(Ways, DrawnConsole,
                         testing::Values("--parallel=2", "--isolation=test", "--on-crash=continue",
                                         retry_twice));

TEST(FrameworksConsole, HasOneSummaryWhetherOrNotATestIsRetried) {
  const auto flaky = crowd("A.Flaky=fail_once A.Passes").run({retry_twice, "--dialect=framework"});
  EXPECT_EQ(flaky.exit_code, 0) << flaky;
  EXPECT_EQ(occurrences(flaky.out, "PASSED"), 1U) << flaky;
  EXPECT_THAT(flaky.out, AllOf(HasSubstr("[  PASSED  ] 2 tests."),
                               HasSubstr("[  FLAKY   ] A.Flaky"), Not(HasSubstr("FAILED TEST"))));

  const auto program = crowd("A.Passes=print A.Skips=skip");
  EXPECT_EQ(program.run({retry_twice, "--dialect=framework", "--gtest_print_time=0"}).out,
            program.run({"--gtest_print_time=0"}).out);
}

TEST(FrameworksConsole, DoesNotTellCTestThatADeadSetUpIsASkip) {
  const auto run =
      crowd("Fixture.One").env("SET_UP", "crash").run({"--dialect=framework", "--isolation=test"});
  EXPECT_NE(run.exit_code, 0);
  EXPECT_THAT(run.out, AllOf(HasSubstr("[  NOT RUN ] Fixture.One"), Not(HasSubstr("SKIPPED"))));
}

TEST(FrameworksConsole, FollowsTheFlagsForItsLook) {
  const auto run = crowd("A.Passes A.Fails=fail")
                       .run({"--dialect=framework", "--parallel=2", "--gtest_brief=1",
                             "--gtest_color=yes", "--gtest_print_time=0"});
  EXPECT_THAT(run.out, AllOf(HasSubstr("\033[0;31m[  FAILED  ] \033[mA.Fails\n"),
                             Not(HasSubstr("A.Passes")), Not(HasSubstr(" ms"))));
}

}  // namespace
