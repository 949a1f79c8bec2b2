#include <gmock/gmock.h>
#include <linux/capability.h>
#include <sys/prctl.h>

#include <csignal>
#include <map>

#include "support/crowd.hpp"
#include "support/trx.hpp"

namespace {

using support::crowd;
using support::distinct;
using support::logged;
using support::LoggedStep;
using support::tests_of;
using support::Trx;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::UnorderedElementsAre;

void expect_nothing_left(const support::Finished& run) {
  EXPECT_THAT(support::files_in(*run.scratch / "tmp"), IsEmpty());
  EXPECT_THAT(support::files_in(run.results()), ElementsAre(Trx{run}.path));
  for (const int pid : distinct(logged(*run.scratch), &LoggedStep::pid)) {
    EXPECT_FALSE(support::is_running(pid)) << pid;
  }
}

class Scheduled : public testing::TestWithParam<support::Arguments> {
 protected:
  static support::Finished run(const support::Command& program, support::Arguments arguments = {}) {
    arguments.insert(arguments.end(), GetParam().begin(), GetParam().end());
    arguments.emplace_back("--report-trx");
    return program.run(arguments);
  }
};

INSTANTIATE_TEST_SUITE_P(Ways, Scheduled,
                         testing::Values(support::Arguments{"--on-crash=continue"},
                                         support::Arguments{"--parallel=3"},
                                         support::Arguments{"--isolation=test"},
                                         support::Arguments{"--isolation=suite", "--parallel=2"}));

TEST_P(Scheduled, GivesEachTestOneResultHoweverManyCrash) {
  const auto finished =
      run(crowd("A.Passes=print A.Crashes=crash A.Fails=fail A.Exits=exit A.DISABLED_Waits=fail "
                "Fixture.Crashes=crash_with_company Fixture.Skips=skip B.Closes=close_all B.Last")
              .env("INSTANT", "300"));
  EXPECT_EQ(finished.exit_code, 7) << finished;
  const Trx trx{finished};
  EXPECT_THAT(trx.results, SizeIs(309));
  EXPECT_EQ(trx.definitions, 309);
  EXPECT_THAT(trx.names_with("Failed"),
              UnorderedElementsAre("A.Crashes", "A.Fails", "A.Exits", "Fixture.Crashes"));
  EXPECT_THAT(trx.names_with("NotExecuted"),
              UnorderedElementsAre("A.DISABLED_Waits", "Fixture.Skips"));
  EXPECT_EQ(trx.at("A.Passes").out, "A.Passes 1\nA.Passes 2\n");
  EXPECT_THAT(trx.notes, testing::Not(HasSubstr("incomplete")));
  expect_nothing_left(finished);
}

TEST_P(Scheduled, KeepsTheFrameworksFilterAndRepeats) {
  const auto finished = run(crowd("A.One A.Two=crash_once B.One"),
                            {"--gtest_filter=A.*", "--gtest_repeat=3", "--gtest_shuffle"});
  EXPECT_THAT(Trx{finished}.names(),
              UnorderedElementsAre("A.One", "A.One", "A.One", "A.Two", "A.Two", "A.Two"));
  EXPECT_THAT(Trx{finished}.names_with("Failed"), ElementsAre("A.Two"));
  EXPECT_THAT(finished.out, HasSubstr("--gtest_random_seed="));
}

TEST_P(Scheduled, GivesUpOnHostsThatKeepDyingOutsideTests) {
  const auto finished = run(crowd(tests_of("A", 20)).env("ENVIRONMENT", "crash"));
  EXPECT_EQ(finished.exit_code, 7) << finished;
  EXPECT_THAT(Trx{finished}.names(), Each("crowd.Global environment set-up"));
  EXPECT_THAT(Trx{finished}.notes, testing::ContainsRegex("incomplete.*in a row.*SIGABRT.*20"));
}

TEST_P(Scheduled, GoesOnPastASuiteWhoseSetUpCrashes) {
  const auto finished = run(crowd("A.First Fixture.One Fixture.Two B.Last").env("SET_UP", "crash"));
  EXPECT_EQ(finished.exit_code, 7) << finished;
  const Trx trx{finished};
  EXPECT_THAT(trx.names_with("Passed"), UnorderedElementsAre("A.First", "B.Last"));
  EXPECT_THAT(trx.names_with("NotExecuted"), UnorderedElementsAre("Fixture.One", "Fixture.Two"));
  EXPECT_EQ(trx.at("Fixture.SetUpTestSuite").outcome, "Failed");
}

TEST_P(Scheduled, RunsNothingAfterAFailedEnvironment) {
  const auto finished = run(crowd("A.One A.Two B.One").env("ENVIRONMENT", "fail"));
  EXPECT_EQ(finished.exit_code, 2) << finished;
  EXPECT_THAT(Trx{finished}.names_with("Failed"), ElementsAre("crowd.Global environment set-up"));
  EXPECT_THAT(Trx{finished}.names_with("NotExecuted"), SizeIs(3));
  EXPECT_THAT(logged(*finished.scratch, "start"), IsEmpty());
}

TEST_P(Scheduled, SaysWhenNothingIsSelected) {
  EXPECT_EQ(run(crowd("A.One"), {"--gtest_filter=None"}).exit_code, 8);
  EXPECT_EQ(run(crowd("A.One"), {"--filter-uid=None"}).exit_code, 5);
  EXPECT_THAT(Trx{run(crowd("A.DISABLED_One"))}.names(), ElementsAre("A.DISABLED_One"));
}

TEST_P(Scheduled, NamesATestThatLeavesAProcessRunning) {
  const auto finished = run(crowd("A.Before=nap A.Leaves=daemon A.After=nap"));
  EXPECT_EQ(finished.exit_code, 0) << finished;
  EXPECT_THAT(Trx{finished}.notes, HasSubstr("A.Leaves left a process running"));
  expect_nothing_left(finished);
}

TEST_P(Scheduled, NamesALeftProcessAlthoughALaterTestCrashes) {
  const auto finished = run(crowd("A.Leaves=daemon A.Crashes=crash"));
  EXPECT_THAT(Trx{finished}.notes, HasSubstr("A.Leaves left a process running"));
  EXPECT_THAT(Trx{finished}.notes, testing::Not(HasSubstr("A test left")));
  expect_nothing_left(finished);
}

TEST_P(Scheduled, CanBeCancelled) {
  const auto program = crowd("A.Hangs=hang_with_company");
  auto arguments = GetParam();
  arguments.emplace_back("--report-trx");
  auto running = program.start(arguments);
  support::wait_until("the test", [&] { return !logged(program.scratch(), "daemon").empty(); });
  running.send(SIGINT);
  const auto finished = running.wait();
  EXPECT_EQ(finished.exit_code, 3) << finished;
  EXPECT_THAT(Trx{finished}.names_with("Failed"), ElementsAre("A.Hangs"));
  expect_nothing_left(finished);
}

TEST_P(Scheduled, KeepsTheFrameworksExitCodesAndReport) {
  const support::Arguments framework{"--dialect=framework", "--gtest_output=xml:own.xml"};
  EXPECT_EQ(run(crowd("A.One B.One"), framework).exit_code, 0);
  EXPECT_EQ(run(crowd("A.One=fail B.One"), framework).exit_code, 1);
  const auto crashed = run(crowd("A.One=crash B.Last"), framework);
  EXPECT_EQ(crashed.signal, SIGABRT) << crashed;
  EXPECT_THAT(support::read_file(*crashed.scratch / "own.xml"),
              testing::AllOf(HasSubstr(R"(tests="2" failures="1")"), HasSubstr("Last")));
}

TEST(OnCrashStop, StartsNoMoreTestsEvenWhenHandedOut) {
  const auto run =
      crowd("A.One=crash A.Two").run({"--parallel=1", "--on-crash=stop", "--report-trx"});
  EXPECT_EQ(run.exit_code, 7);
  EXPECT_THAT(Trx{run}.names(), ElementsAre("A.One"));
  EXPECT_THAT(run.out, HasSubstr("1 test did not run"));
}

TEST(HandedOutTests, StopAtTheLimitsOnFailures) {
  const auto program = crowd("A.One=fail " + tests_of("B", 5));
  const auto limited = program.run({"--parallel=1", "--maximum-failed-tests=1", "--report-trx"});
  EXPECT_EQ(limited.exit_code, 13) << limited;
  EXPECT_THAT(Trx{limited}.names(), ElementsAre("A.One"));
  const auto fast = program.run({"--parallel=1", "--gtest_fail_fast", "--report-trx"});
  EXPECT_EQ(fast.exit_code, 2) << fast;
  EXPECT_THAT(Trx{fast}.names_with("NotExecuted"), SizeIs(5));
}

TEST(OnCrashContinue, RespectsFailFast) {
  const auto run = crowd("A.Crashes=crash A.Next")
                       .run({"--on-crash=continue", "--gtest_fail_fast", "--report-trx"});
  EXPECT_EQ(run.exit_code, 7) << run;
  EXPECT_THAT(Trx{run}.names_with("NotExecuted"), ElementsAre("A.Next"));
}

TEST(HandedOutTests, KeepAPhasesCrashAfterItsOtherFailures) {
  const auto run = crowd(tests_of("Fixture", 4))
                       .env("TEAR_DOWN", "fail_thrice_then_crash")
                       .run({"--isolation=test"});
  EXPECT_EQ(run.exit_code, 7) << run;
}

TEST(HandedOutTests, GoOnPastASuiteThatIsNamedAfterTheProgram) {
  const auto program = crowd("Fixture.One B.One");
  std::filesystem::copy_file(program.path(), program.scratch() / "Fixture");
  const auto run = support::Command{program.scratch() / "Fixture"}
                       .env("SCRIPT", "Fixture.One B.One")
                       .env("SET_UP", "crash")
                       .in(program.shared_scratch())
                       .run({"--parallel=1", "--report-trx"});
  EXPECT_THAT(Trx{run}.names_with("Passed"), ElementsAre("B.One")) << run;
}

TEST(HandedOutTests, LeaveNoFolderThatATestProtected) {
  auto program = crowd("A.Protects=protect_folder");
  // Permissions bind root only without these.
  program.before_exec([] {
    for (const int right : {CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH}) ::prctl(PR_CAPBSET_DROP, right);
  });
  const auto run = program.run({"--parallel=1"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_TRUE(is_empty(*run.scratch / "tmp"));
}

TEST(Parallel, RunsHostsSideBySideEachWithItsSlotAndDirectory) {
  const auto run = crowd("A.One=meet A.Two=meet").run({"--parallel=2"});
  EXPECT_EQ(run.exit_code, 0) << run;
  const auto starts = logged(*run.scratch, "start");
  EXPECT_THAT(distinct(starts, &LoggedStep::slot), ElementsAre("0", "1"));
  EXPECT_THAT(distinct(starts, &LoggedStep::temporary_directory), SizeIs(2));
}

TEST(Parallel, TakesWorkBackFromAHostThatIsStuck) {
  const auto run = crowd("A.One=meet A.Two=meet").env("INSTANT", "50").run({"--parallel=2"});
  EXPECT_EQ(run.exit_code, 0) << run;
}

TEST(Parallel, KeepsASuiteWithAFixtureTogetherUnlessAHostWouldIdle) {
  const auto together =
      crowd(tests_of("FixtureA", 5) + tests_of("FixtureB", 5)).run({"--parallel=2"});
  EXPECT_THAT(logged(*together.scratch, "set_up"), SizeIs(2));
  const auto split = crowd("Fixture.One=meet Fixture.Two=meet").run({"--parallel=2"});
  EXPECT_EQ(split.exit_code, 0) << split;
}

TEST(Parallel, AutoFollowsTheAffinityMask) {
  const auto run = crowd(tests_of("A", 6, "nap"))
                       .before_exec([] {
                         cpu_set_t one{};
                         CPU_SET(::sched_getcpu(), &one);
                         ::sched_setaffinity(0, sizeof one, &one);
                       })
                       .run({"--parallel", "AUTO"});
  EXPECT_THAT(distinct(logged(*run.scratch, "start"), &LoggedStep::slot), ElementsAre("0"));
}

TEST(Parallel, KeepsLockedAndExclusiveTestsApart) {
  const auto program = crowd(tests_of("Db", 4, "nap") + tests_of("Both", 2, "nap") +
                             tests_of("Alone", 2, "nap") + tests_of("Free", 8, "nap"));
  program.scratch().write("testconfig.json", R"({"tests": [
      {"match": "*", "locks": ["db"]}, {"match": "Free.*:Alone.*", "locks": []},
      {"match": "Both.*", "locks": ["net", "db"]}, {"match": "Alone.*", "exclusive": true}]})");
  const auto run = program.run({"--parallel=4"});
  EXPECT_EQ(run.exit_code, 0) << run;
  std::map<char, int> running;
  int most_at_once = 0;
  for (const LoggedStep& step : logged(*run.scratch)) {
    running[step.name.front()] += step.event == "start" ? 1 : step.event == "end" ? -1 : 0;
    const int all = running['D'] + running['B'] + running['A'] + running['F'];
    EXPECT_LE(running['D'] + running['B'], 1);
    EXPECT_TRUE(running['A'] == 0 || all == 1);
    most_at_once = std::max(most_at_once, all);
  }
  EXPECT_GT(most_at_once, 1);
  EXPECT_THAT(logged(*run.scratch, "end"), SizeIs(16));
}

TEST(Parallel, EndsALargeRunOfCrashesAndHangsWithEveryResultAndNothingLeft) {
  const auto run =
      crowd(tests_of("Crash", 100, "crash") + tests_of("Hang", 10, "hang"))
          .env("INSTANT", "2000")
          .run({"--parallel=32", "--report-trx", "--gtest_shuffle", "--test-timeout=3s"});
  EXPECT_EQ(run.exit_code, 7);
  const Trx trx{run};
  EXPECT_THAT(trx.results, SizeIs(2110));
  EXPECT_THAT(trx.names_with("Passed"), testing::AllOf(SizeIs(2000), Each(HasSubstr("Suite"))));
  expect_nothing_left(run);
}

TEST(Isolation, KeepsStateFromLeakingAndStaticObjectsAlive) {
  const std::string script = "A.Pollutes=pollute A.Needs=need_clean B.Needs=need_clean";
  const auto by_suite = crowd(script).run({"--isolation=suite", "--report-trx"});
  EXPECT_THAT(Trx{by_suite}.names_with("Failed"), ElementsAre("A.Needs"));
  const auto by_test = crowd(script).run({"--isolation=test"});
  EXPECT_EQ(by_test.exit_code, 0) << by_test;
  EXPECT_THAT(distinct(logged(*by_test.scratch, "start"), &LoggedStep::pid), SizeIs(3));
  EXPECT_THAT(logged(*by_test.scratch, "destructor"), SizeIs(1));
}

TEST(Isolation, CanBeSetForSomeTests) {
  const auto program =
      crowd("A.Pollutes=pollute A.Needs=need_clean A.Alone=pollute A.Last=need_clean");
  program.scratch().write("testconfig.json",
                          R"({"tests": [{"match": "*-A.Last", "isolation": "test"}]})");
  EXPECT_EQ(program.run().exit_code, 0);
}

TEST(Isolation, BlamesALeakOnTheTestThatLeaked) {
  REQUIRE_PROGRAM("crowd_asan");
  for (const char* program : {"crowd", "crowd_asan"}) {
    const auto run =
        crowd("A.First A.Mock=leak_mock A.Last", program).run({"--isolation=test", "--report-trx"});
    EXPECT_EQ(run.exit_code, 7) << run;
    EXPECT_THAT(Trx{run}.names_with("Failed"), ElementsAre("A.Mock"));
    EXPECT_THAT(Trx{run}.at("A.Mock").message, HasSubstr("should be deleted but never is"));
  }
  const auto run = crowd("A.First A.Leaks=leak_memory A.Last", "crowd_asan")
                       .run({"--isolation=test", "--report-trx"});
  EXPECT_THAT(Trx{run}.names_with("Failed"), ElementsAre("A.Leaks"));
  EXPECT_THAT(Trx{run}.at("A.Leaks").message, HasSubstr("LeakSanitizer"));
}

TEST(Isolation, ExecutesEachTestWhereAForkWouldMissACheck) {
  const auto run = crowd("A.One=pollute A.Two=need_clean A.Three=hang_at_exit")
                       .run({"--isolation=test", "--gmock_catch_leaked_mocks=0",
                             "--test-timeout=1s", "--report-trx"});
  EXPECT_THAT(Trx{run}.names_with("Failed"), ElementsAre("A.Three")) << run;
  EXPECT_THAT(logged(*run.scratch, "destructor"), SizeIs(2));
}

TEST(Isolation, ShowsTheStackOfACrashedCopy) {
  const auto run =
      crowd("A.One=crash A.Two=crash").run({"--isolation=test", "--crashdump", "--report-trx"});
  for (const char* uid : {"A.One", "A.Two"})
    EXPECT_THAT(Trx{run}.at(uid).stack, HasSubstr("crowd.cpp"));
  EXPECT_THAT(support::files_in(run.results(), ".dmp"), SizeIs(2));
}

TEST(Shards, CoverEachTestOnceAndMayBeEmpty) {
  auto program = crowd("");
  program.env("INSTANT", "200");
  std::multiset<std::string> names;
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    EXPECT_EQ(program.run({"--shard", shard, "--report-trx"}).exit_code, 0);
  }
  for (const auto& file : support::files_in(program.scratch() / "TestResults")) {
    for (const auto& name : Trx{file}.names()) names.insert(name);
  }
  EXPECT_THAT(names, SizeIs(200));
  EXPECT_THAT(std::set(names.begin(), names.end()), SizeIs(200));

  for (const char* shard : {"1/2", "2/2"}) {
    EXPECT_EQ(crowd("A.One").run({"--shard", shard}).exit_code, 0);
    EXPECT_EQ(crowd("A.One").run({"--shard", shard, "--parallel=2"}).exit_code, 0);
    EXPECT_EQ(crowd("A.One").run({"--shard", shard, "--gtest_filter=Typo"}).exit_code, 8);
  }
}

TEST(Shards, ComeFromEachServicesVariables) {
  const auto list = [](const char* shard, const char* index = "A", const char* value = "",
                       const char* count = "B") {
    auto run = crowd("")
                   .env("INSTANT", "30")
                   .env(index, value)
                   .env(count, "3")
                   .run({"--list-tests", "--no-banner", "--shard", shard});
    run.out.resize(std::min(run.out.size(), run.out.find("summary")));
    return run;
  };
  const std::string second = list("2/3").out;
  EXPECT_NE(second, list("auto").out);
  EXPECT_EQ(list("auto", "SYSTEM_JOBPOSITIONINPHASE", "2", "SYSTEM_TOTALJOBSINPHASE").out, second);
  EXPECT_EQ(list("auto", "CI_NODE_INDEX", "2", "CI_NODE_TOTAL").out, second);
  EXPECT_EQ(list("auto", "CIRCLE_NODE_INDEX", "1", "CIRCLE_NODE_TOTAL").out, second);
  EXPECT_EQ(list("auto", "BUILDKITE_PARALLEL_JOB", "1", "BUILDKITE_PARALLEL_JOB_COUNT").out,
            second);
  EXPECT_EQ(list("auto", "CI_NODE_INDEX", "4", "CI_NODE_TOTAL").exit_code, 5);
  for (const char* wrong : {"0/3", "4/3", "1", "1/0", "a/b"}) EXPECT_EQ(list(wrong).exit_code, 5);
}

}  // namespace
