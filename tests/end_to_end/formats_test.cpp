#include <gmock/gmock.h>

#include <csignal>

#include "support/crowd.hpp"
#include "support/readers.hpp"
#include "support/trx.hpp"

namespace {

using support::jq;
using support::Program;
using support::with_reports;
using support::xpath;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

/// Also checks that the formats name one run, and give one reason for its being incomplete.
void expect_agreement(const support::Finished& run, support::Tally tally,
                      const std::string& reason) {
  const auto results = run.results();
  for (const std::string key : {"run-id", "incomplete"}) {
    const auto values = jq(results / "r.json", ".results.extra.proctor[\"" + key + "\"] // empty");
    EXPECT_EQ(xpath(results / "r.trx", "//Property[@name='proctor." + key + "']/@value"), values);
    EXPECT_EQ(xpath(results / "r.xml", "/*/*[1]//property[@name='proctor." + key + "']/@value"),
              values);
    if (key == "run-id") {
      EXPECT_THAT(values, ElementsAre(support::Trx{run}.id));
    } else if (reason.empty()) {
      EXPECT_THAT(values, testing::IsEmpty());
    } else {
      EXPECT_THAT(values, ElementsAre(HasSubstr(reason)));
    }
  }
  support::expect_every_reader_to_count(results, tally);
  support::expect_valid_reports(results);
}

TEST(AllFormats, AgreeOnARunThatPassed) {
  expect_agreement(Program{"dying"}.run(with_reports()), {.passed = 3}, "");
}

TEST(AllFormats, AgreeOnACrash) {
  const auto run = Program{"dying"}.env("DIE_BY", "segfault").run(with_reports({"--crashdump"}));
  EXPECT_THAT(xpath(run.results() / "r.xml", "//testcase[@name='B']/error"),
              ElementsAre(AllOf(HasSubstr("SIGSEGV"), HasSubstr("dying.cpp:"))));
  EXPECT_THAT(jq(run.results() / "r.json", ".results.extra.attachments[].name"),
              Contains(EndsWith(".dmp")));
  expect_agreement(run, {.passed = 1, .failed = 1}, "SIGSEGV");
}

TEST(AllFormats, AgreeOnACancellation) {
  Program program{"waiting"};
  auto running = program.env("THEN", "alone").start(with_reports());
  support::wait_until("the test", [&] { return exists(program.scratch() / "pids"); });
  running.send(SIGINT);
  expect_agreement(running.wait(), {.passed = 1, .failed = 1}, "cancelled");
}

TEST(AllFormats, AgreeAfterTheWholeTreeIsKilled) {
  Program program{"waiting"};
  auto running = program.env("THEN", "alone").start(with_reports());
  support::wait_until("a refresh", [&] {
    return std::ranges::all_of(std::array{"r.trx", "r.xml", "r.json"}, [&](const char* name) {
      const auto file = program.scratch() / "TestResults" / name;
      return exists(file) && support::read_file(file).find("Wait.B") != std::string::npos;
    });
  });
  running.send_to_group(SIGKILL);
  expect_agreement(running.wait(), {.passed = 1, .failed = 1}, "it was killed");
}

TEST(AllFormats, StayValidWhateverTheBytes) {
  const auto run = Program{"printing"}.run(with_reports());
  const std::string text = " red bad\uFFFD\uFFFD ]]> <&\"' ";
  EXPECT_THAT(xpath(run.results() / "r.xml", "//testcase[@name='OddBytes']/system-out"),
              ElementsAre(HasSubstr(text)));
  EXPECT_THAT(jq(run.results() / "r.json",
                 R"(.results.tests[] | select(.name == "Print.OddBytes").stdout[0])"),
              ElementsAre(HasSubstr(text)));
  support::expect_valid_reports(run.results());
}

TEST(AllFormats, ReadAsFailedWhenNoTestRan) {
  const auto run = Program{"dying"}.run(
      with_reports({"--gtest_filter=None", "--report-html", "--gtest_output=xml:g.xml"}));
  EXPECT_EQ(run.exit_code, 8) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("Zero tests ran"), HasSubstr("total: 0")));
  EXPECT_THAT(xpath(run.results() / "r.xml", "//testcase[@name='Failed run']/failure"),
              ElementsAre("No test ran. The run ended with exit code 8."));
  EXPECT_THAT(xpath(*run.scratch / "g.xml", "//failure"), ElementsAre(HasSubstr("No test ran.")));
  EXPECT_THAT(support::read_file(support::only_file_in(run.results(), ".html")),
              AllOf(HasSubstr("<h1>Failed</h1>"), HasSubstr("No test ran. The run ended")));
  expect_agreement(run, {.failed = 1}, "");
}

TEST(AllFormats, ReadAsFailedWhenTooFewTestsRan) {
  const auto run = Program{"dying"}.run(with_reports({"--minimum-expected-tests=4"}));
  EXPECT_EQ(run.exit_code, 9) << run;
  EXPECT_THAT(support::Trx{run}.at("dying.Failed run").message,
              HasSubstr("--minimum-expected-tests"));
  expect_agreement(run, {.passed = 3, .failed = 1}, "");
}

TEST(AllFormats, ReadAsFailedWhenFlakinessFailsTheRun) {
  const auto run = support::crowd("S.A=fail_once")
                       .run(with_reports({"--retry-failed-tests=1", "--fail-on-flaky"}));
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_THAT(xpath(run.results() / "r.xml", "//failure"),
              ElementsAre(HasSubstr("--fail-on-flaky")));
  EXPECT_THAT(jq(run.results() / "r.json", ".results.summary.failed"), ElementsAre("1"));
}

TEST(AllFormats, HoldAFailedResultJustWhenTheProcessFails) {
  const std::pair<support::Arguments, int> launches[] = {
      {{"--gtest_filter=None", "--ignore-exit-code=8"}, 0},
      {{"--gtest_filter=None", "--ignore-exit-code=9"}, 8},
      {{"--minimum-expected-tests=4", "--ignore-exit-code=9"}, 0},
      {{"--shard=9/9"}, 0},
      {{"--gtest_filter=None", "--dialect=framework"}, 0},
      {{"--minimum-expected-tests=4", "--dialect=framework"}, 1}};
  for (const auto& [arguments, exit_code] : launches) {
    SCOPED_TRACE(testing::PrintToString(arguments));
    const auto run = Program{"dying"}.run(with_reports(arguments));
    EXPECT_EQ(run.exit_code, exit_code) << run;
    const std::size_t failed = exit_code == 0 ? 0 : 1;
    EXPECT_EQ(support::Trx{run}.names_with("Failed").size(), failed);
    EXPECT_EQ(xpath(run.results() / "r.xml", "//failure | //error").size(), failed);
    EXPECT_THAT(jq(run.results() / "r.json", ".results.summary.failed"),
                ElementsAre(std::to_string(failed)));
  }
}

TEST(AllFormats, AreValidWithoutAnyResult) {
  const auto run =
      Program{"dying"}.run(with_reports({"--gtest_filter=None", "--ignore-exit-code=8"}));
  support::expect_valid_reports(run.results());
}

TEST(Junit, HoldsWhatEachReaderLooksFor) {
  const auto run = Program{"basic"}.run({"--report-junit"});
  const auto file = support::only_file_in(run.results(), ".xml");
  const std::string fails = "//testcase[@classname='Math'][@name='Fails']";
  EXPECT_THAT(xpath(file, fails + "/@file"), ElementsAre(EndsWith("basic.cpp")));
  EXPECT_THAT(xpath(file, fails + "/@line"), ElementsAre("14"));
  EXPECT_THAT(xpath(file, fails + "/failure | //failure/@message"),
              AllOf(testing::SizeIs(2), Each(AllOf(HasSubstr("first"), HasSubstr("second")))));
  EXPECT_THAT(xpath(file, fails + "/system-out"), ElementsAre("about to fail\n"));
  EXPECT_THAT(xpath(file, fails + "/system-err"), ElementsAre("a complaint\n"));
  EXPECT_THAT(xpath(file, "//testcase[@name='Skips']/skipped"), ElementsAre("not on this machine"));
  EXPECT_THAT(xpath(file, "//property[@name='Ticket']/@value"), ElementsAre("T-1"));
  EXPECT_THAT(xpath(file, "//testcase[@name='StartAtZero']/@classname"),
              ElementsAre("Numbers/0", "Numbers/1"));
  EXPECT_THAT(xpath(file, "//testcase[@classname='Small/Sizes']/@name"),
              ElementsAre("ArePositive/0", "ArePositive/1"));
}

TEST(Junit, NamesSourceFilesFromTheProjectForGitLab) {
  const auto run = support::Command{support::program_path("dying")}
                       .env("CI_PROJECT_DIR", support::source_directory())
                       .run({"--report-junit", "--results-directory=TestResults"});
  EXPECT_THAT(xpath(support::only_file_in(run.results(), ".xml"), "//testcase[1]/@file"),
              ElementsAre("tests/programs/dying.cpp"));
}

TEST(Ctrf, NamesATestByItsUidAndGivesItTheIdOfTheTrx) {
  const auto run = Program{"basic"}.run({"--report-ctrf"});
  EXPECT_THAT(
      jq(support::only_file_in(run.results(), ".ctrf.json"),
         R"(.results.tests[] | select(.name == "Math.Adds") | .testId, .suite, .line, .stdout, .labels.Ticket)"),
      ElementsAre("cdfbf1a7-f219-3655-1d9e-4258f5d953bf", R"(["Math"])", "6", R"(["adding"])",
                  "T-1"));
}

TEST(UsageError, SetsTheEarlierReportsAside) {
  const support::Arguments mistakes[] = {
      {"--paralel", "2"},           {"--parallel=many"},       {"--timeout"},
      {"--gtest_shufle"},           {"--crashdump-type=full"}, {"stray"},
      {"--config-file=absent.json"}};
  const Program program = support::crowd("S.A=");
  for (const support::Arguments& mistake : mistakes) {
    SCOPED_TRACE(mistake.front());
    const auto results = program.run(with_reports()).results();
    const std::string earlier = support::read_file(results / "r.xml");
    const auto run = program.run(with_reports(mistake));
    EXPECT_EQ(run.exit_code, 5) << run;
    for (const std::string name : {"r.trx", "r.xml", "r.json"}) {
      EXPECT_FALSE(exists(results / name));
      EXPECT_THAT(run.err, HasSubstr(name + ".stale"));
    }
    EXPECT_EQ(support::read_file(results / "r.xml.stale"), earlier);
  }
}

TEST(UsageError, SetsAsideOnlyWhatTheLaunchWouldHaveWritten) {
  const Program program = support::crowd("S.A=");
  program.scratch().write("testconfig.json", R"({"commandLineOptions": {"report-junit": true}})");
  const auto report = support::only_file_in(program.run().results(), ".xml");
  for (const char* other : {"--list-tests", "--gtest_list_tests", "--gtest_filter=S.A",
                            "--shard=1/2", "--results-directory=elsewhere"}) {
    EXPECT_EQ(program.run({other, "--parallel=many"}).exit_code, 5);
    EXPECT_TRUE(exists(report)) << other;
  }
  EXPECT_EQ(program.run({"--parallel=many"}).exit_code, 5);
  EXPECT_FALSE(exists(report));
}

TEST(Ctrf, DescribesTheBuildOfEachService) {
  // The sign of the service, then its variables for the build's id, the commit and the branch.
  constexpr std::array<const char*, 4> services[] = {
      {"GITHUB_ACTIONS", "GITHUB_RUN_ID", "GITHUB_SHA", "GITHUB_REF"},
      {"TF_BUILD", "BUILD_BUILDID", "BUILD_SOURCEVERSION", "BUILD_SOURCEBRANCH"},
      {"GITLAB_CI", "CI_PIPELINE_ID", "CI_COMMIT_SHA", "CI_COMMIT_REF_NAME"},
      {"CIRCLECI", "CIRCLE_WORKFLOW_ID", "CIRCLE_SHA1", "CIRCLE_BRANCH"},
      {"BUILDKITE", "BUILDKITE_BUILD_ID", "BUILDKITE_COMMIT", "BUILDKITE_BRANCH"},
      {"JENKINS_URL", "BUILD_TAG", "GIT_COMMIT", "BRANCH_NAME"}};
  for (const auto& [sign, build, commit, branch] : services) {
    Program program{"dying"};
    program.env(sign, "true").env(build, "42").env(commit, "abc").env(branch, "refs/heads/fix/it");
    const auto run = program.run({"--report-ctrf"});
    EXPECT_THAT(jq(support::only_file_in(run.results(), ".json"),
                   ".results.environment | [.buildId, .commit, .branchName]"),
                ElementsAre(R"(["42","abc","fix/it"])"))
        << sign;
  }
}

}  // namespace
