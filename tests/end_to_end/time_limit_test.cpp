#include <gmock/gmock.h>

#include <csignal>

#include "support/crowd.hpp"
#include "support/readers.hpp"
#include "support/trx.hpp"

namespace {

using support::crowd;
using support::logged;
using support::Trx;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

/// Long enough that only a test that hangs reaches it.
constexpr const char* hang_limit = "--test-timeout=1s";

using TimedOutTest = testing::TestWithParam<const char*>;

TEST_P(TimedOutTest, HasEveryStackAndLosesItsProcessesWhileTheRunGoesOn) {
  const auto run = crowd("A.First A.Hangs=hang_with_company A.Last")
                       .run({hang_limit, "--report-trx", GetParam()});
  EXPECT_EQ(run.exit_code, 2) << run;
  const Trx trx{run};
  EXPECT_THAT(trx.names_with("Passed"), UnorderedElementsAre("A.First", "A.Last"));
  ASSERT_THAT(trx.names_with("Failed"), ElementsAre("A.Hangs"));
  const int daemon = logged(*run.scratch, "daemon").at(0).pid;
  EXPECT_THAT(
      trx.at("A.Hangs").message,
      AllOf(HasSubstr("A.Hangs timed out after 1s"), HasSubstr("std::thread::join"),
            testing::ContainsRegex("thread [0-9]+:\n.*thread [0-9]+:\n.*wait_for_ever.*Process " +
                                   std::to_string(daemon) + ".*start_daemon")));
  EXPECT_FALSE(support::is_running(daemon));
}

INSTANTIATE_TEST_SUITE_P(Ways, TimedOutTest,
                         testing::Values("--on-crash=stop", "--parallel=2", "--isolation=test"));

TEST(TimeLimit, PutsEachStackOnceInABody) {
  const auto run = crowd("A.Hangs=hang_with_company")
                       .run(support::with_reports({hang_limit, "--gtest_output=xml:g.xml"}));
  for (const auto& file : {run.results() / "r.xml", *run.scratch / "g.xml"}) {
    EXPECT_THAT(
        support::xpath(file, "//failure | //error"),
        ElementsAre(AllOf(HasSubstr("thread::join"),
                          testing::Not(testing::ContainsRegex("thread::join.*thread::join")))));
  }
}

TEST(RunsTimeout, NamesAHungFixtureWithItsStack) {
  for (const char* way : {"--on-crash=stop", "--parallel=2"}) {
    const auto run =
        crowd("Fixture.One").env("SET_UP", "hang").run({"--timeout=2s", "--report-trx", way});
    EXPECT_EQ(run.exit_code, 3) << run;
    EXPECT_THAT(Trx{run}.at("Fixture.SetUpTestSuite").stack, HasSubstr("SetUpTestSuite"));
  }
}

TEST(TimeLimit, CatchesAHangInAFixtureAndAtExit) {
  const auto run = crowd("Fixture.One A.Exit=hang_at_exit")
                       .env("SET_UP", "hang_once")
                       .run({hang_limit, "--report-trx"});
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_THAT(Trx{run}.names_with("Failed"),
              ElementsAre("Fixture.SetUpTestSuite", "crowd.Process exit"));
  EXPECT_THAT(Trx{run}.names_with("Passed"), ElementsAre("Fixture.One", "A.Exit"));
}

TEST(TimeLimit, OfALaterRuleWinsAndFailsTheFrameworkDialect) {
  const auto program = crowd("A.Naps=nap B.Hangs=hang");
  program.scratch().write("testconfig.json", R"({"tests": [
      {"match": "*.Naps:*.Hangs", "timeout": "1ms"}, {"match": "A.*", "timeout": "1h"}]})");
  const auto run = program.run({"--report-trx", "--dialect=framework"});
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(Trx{run}.names_with("Failed"), ElementsAre("B.Hangs"));
}

TEST(TimeLimit, DoesNotCountTimeSpentStopped) {
  // The other host's timeout shows that more than the limit has passed.
  const auto program = crowd("A.Stops=stop A.Hangs=hang");
  auto running = program.start({hang_limit, "--parallel=2", "--report-trx"});
  support::wait_until("the timeout",
                      [&] { return running.out_so_far().find("timed out") != std::string::npos; });
  running.send_to_group(SIGCONT);
  EXPECT_THAT(Trx{running.wait()}.names_with("Failed"), ElementsAre("A.Hangs"));
}

TEST(BazelsTimeout, FindsTheStacksWrittenBeforeIt) {
  auto program = crowd("A.Hangs=hang");
  auto running =
      program.env("TEST_TIMEOUT", "1").start({"--report-trx", "--report-trx-filename=r.trx"});
  const auto path = program.scratch() / "TestResults/r.trx";
  support::wait_until("the stacks", [&] {
    return exists(path) && Trx{path}.notes.find("wait_for_ever") != std::string::npos;
  });
  running.send(SIGTERM);
  EXPECT_THAT(Trx{running.wait()}.at("A.Hangs").stack, HasSubstr("wait_for_ever"));
}

TEST(SurvivedSanitizerReport, IsAttachedAndFailsTheTestOnRequest) {
  if (support::build_directory().filename() == "asan")
    GTEST_SKIP() << "this build's reports are fatal";
  const auto program = crowd("A.First A.Overflows=overflow A.Last", "crowd_ubsan");
  EXPECT_EQ(program.run({"--report-trx"}).exit_code, 0);
  const auto run = program.run({"--report-trx", "--fail-on-sanitizer-report"});
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_THAT(Trx{run}.names_with("Failed"), ElementsAre("A.Overflows"));
  EXPECT_THAT(Trx{run}.at("A.Overflows").message,
              AllOf(HasSubstr("crowd.cpp:"), HasSubstr("signed integer overflow")));
  const auto framework = program.run({"--dialect=framework", "--fail-on-sanitizer-report"});
  EXPECT_EQ(framework.exit_code, 1);
  EXPECT_THAT(framework.err, HasSubstr("failed A.Overflows"));
}

}  // namespace
