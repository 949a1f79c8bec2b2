#include <gmock/gmock.h>

#include <list>
#include <set>

#include "support/command.hpp"
#include "support/trx.hpp"

namespace {

using support::Arguments;
using support::Program;
using support::Trx;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

void configure(const Program& program, std::string_view content) {
  std::filesystem::permissions(program.scratch().write("testconfig.json", content),
                               std::filesystem::perms{0644});
}

TEST(CommandLine, AMistakeIsOneLineAndExit5AndRunsNothing) {
  const std::vector<std::pair<Arguments, std::string>> mistakes{
      {{"--reprot-trx"}, "did you mean --report-trx?"},
      {{"--report-trx", "--mine"}, "unknown option '--mine'"},
      {{"--crashdump", "--crashdump-type", "Minj"}, "did you mean Mini?"},
      {{"--report-trx", "--report-trx-filename", "a.xml"}, "must end in .trx"},
      {{"--treenode-filter", "/*/(a"}, "expected ')'"},
      {{"--gtest_filtr=Echo.*"}, "did you mean --gtest_filter?"},
      {{"--gtest_filter", "Echo.*"}, "needs its value after '='"},
      {{"--gtest_repeat=x"}, "'x' is not a 32-bit whole number"},
      {{"@gone.rsp"}, "cannot read gone.rsp"},
  };
  for (const auto& [arguments, cause] : mistakes) {
    const auto run = Program{"echoing"}.run(arguments);
    EXPECT_EQ(run.exit_code, 5) << run;
    EXPECT_EQ(run.out, "");
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_EQ(run.err.find('\n'), run.err.size() - 1);
    EXPECT_FALSE(std::filesystem::exists(run.results()));
  }
}

TEST(CommandLine, AFlagThatThisGoogleTestLacksIsNeverGreenWithoutRunning) {
  for (const char* flag :
       {"--gtest_fail_if_no_test_selected", "--gtest_install_failure_signal_handler"}) {
    const auto run = Program{"echoing"}.run({flag});
    EXPECT_EQ(run.exit_code == 0, run.out.find("[  PASSED  ] 2 tests") != std::string::npos) << run;
  }
}

TEST(CommandLine, TheProgramsOwnArgumentsReachTheTests) {
  EXPECT_THAT(Program{"echoing"}.run({"--level", "-1", "@bob", "", "--", "--debug"}).out,
              HasSubstr("arguments: <--level> <-1> <@bob> <> <--> <--debug>."));
  const auto run = Program{"echoing"}.run({"--gtest_shuffle", "--REPORT-TRX", "--", "--debug"});
  EXPECT_THAT(Trx{run}.at("Echo.Arguments").out,
              HasSubstr("arguments: <--gtest_shuffle> <--debug>."));
}

TEST(CommandLine, HelpIsTheFrameworksAndThenOursEvenWithABrokenConfig) {
  const Program program{"echoing"};
  configure(program, "{");
  for (const char* spelling : {"--help", "-?", "--proctor-help"}) {
    const auto run = program.run({spelling});
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_EQ(run.err, "");
    EXPECT_LT(run.out.find("--gtest_list_tests"), run.out.find("Extension trx:"));
    EXPECT_THAT(run.out, HasSubstr("--report-trx-filename NAME.trx"));
  }
  EXPECT_THAT(program.run().err, HasSubstr("testconfig.json:1:2: not valid JSON"));
}

TEST(CommandLine, FiltersSelectInstancesOfParameterisedTests) {
  const auto selected = [](const Arguments& filter) {
    const Program program{"basic"};
    program.scratch().write("uids.txt", "Math.Adds\r\nNumbers/1.StartAtZero\r\n");
    Arguments arguments{"--report-trx"};
    arguments.insert(arguments.end(), filter.begin(), filter.end());
    return Trx{program.run(arguments)}.names();
  };
  EXPECT_THAT(selected({"--filter-uid", "@uids.txt"}),
              ElementsAre("Math.Adds", "Numbers/1.StartAtZero"));
  EXPECT_THAT(selected({"--treenode-filter", "/basic/*/Math/Adds"}), ElementsAre("Math.Adds"));
  EXPECT_THAT(selected({"--treenode-filter", "/*/Small/Sizes/ArePositive"}),
              ElementsAre("Small/Sizes.ArePositive/0", "Small/Sizes.ArePositive/1"));
  EXPECT_THAT(selected({"--treenode-filter", "/*/*/Numbers/*[TypeParam=double]"}),
              ElementsAre("Numbers/1.StartAtZero"));
}

TEST(Config, IsFoundAndSetsVariablesBeforeStaticInitialisers) {
  Program program{"echoing"};
  configure(program, R"({
    // For everyone.
    "commandLineOptions": {"report-trx": true, "results-directory": "out",},
    "environmentVariables": {"GREETING": "hello"},
    "profiles": {"ci": {"environmentVariables": {"GREETING": "good day"}}}})");
  const auto greeting = [&program] {
    const auto run = program.run();
    EXPECT_THAT(run.out, HasSubstr("Test run summary: Passed!")) << run;
    return Trx{support::only_file_in(program.scratch() / "out", ".trx")}.at("Echo.Variable").out;
  };
  EXPECT_THAT(greeting(), HasSubstr("greeting: hello."));
  program.env("PROCTOR_PROFILE", "ci");
  EXPECT_THAT(greeting(), HasSubstr("greeting: good day."));
  EXPECT_THAT(program.run({"--info"}).out, HasSubstr("--profile = ci  (PROCTOR_PROFILE)"));
}

TEST(Config, LeavesListingsAsTheyWere) {
  const Program program{"basic"};
  configure(program, R"({"commandLineOptions":
    {"report-trx": true, "minimum-expected-tests": 99, "coverage": true}})");
  const auto framework = program.run({"--gtest_list_tests"});
  EXPECT_EQ(framework.exit_code, 0);
  EXPECT_EQ(framework.err, "");
  EXPECT_THAT(framework.out, HasSubstr("Math.\n  Adds\n"));

  const auto platform = program.run({"--list-tests", "json"});
  EXPECT_EQ(platform.exit_code, 0) << platform;
  EXPECT_THAT(platform.out, testing::StartsWith("{"));
  EXPECT_THAT(platform.err, HasSubstr("coverage: ignored"));
  EXPECT_FALSE(std::filesystem::exists(platform.results()));
}

TEST(Config, ThatAnyoneMayWriteIsSkippedWithANotice) {
  const Program program{"echoing"};
  std::filesystem::permissions(
      program.scratch().write("testconfig.json", R"({"environmentVariables": {"GREETING": "x"}})"),
      std::filesystem::perms{0666});
  const auto run = program.run();
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, HasSubstr("greeting: none."));
  EXPECT_THAT(run.err, HasSubstr("skipped, because anyone may write to it"));
}

TEST(Config, ConcurrentLaunchesEachKeepTheirReport) {
  const std::set<std::string> uids{"Math.Adds", "Math.Fails", "Math.Skips",
                                   "Small/Sizes.ArePositive/0"};
  for (const std::string name : {"null", "\"shared.trx\""}) {
    const Program program{"basic"};
    configure(program, R"({"commandLineOptions": {"report-trx": true, "report-trx-filename": )" +
                           name + "}}");
    std::list<std::unique_ptr<support::Running>> launches;
    for (const std::string& uid : uids) {
      launches.emplace_back(new support::Running{program.start({"--gtest_filter=" + uid})});
    }
    for (const auto& launch : launches) EXPECT_THAT(launch->wait().out, HasSubstr("[ RUN      ]"));

    std::set<std::string> reported;
    for (const auto& path : support::files_in(program.scratch() / "TestResults", ".trx")) {
      reported.insert(Trx{path}.names().at(0));
    }
    EXPECT_EQ(reported, uids);
  }
}

TEST(Config, UnderBazelKeepsTheFrameworksConsoleAndUsesItsOutputDirectory) {
  Program program{"echoing"};
  configure(program, R"({"commandLineOptions": {"report-trx": true}})");
  const auto outputs = program.scratch() / "outputs";
  const auto run =
      program.env("TEST_TARGET", "//a:b").env("TEST_UNDECLARED_OUTPUTS_DIR", outputs).run();
  EXPECT_THAT(run.out, HasSubstr("[  PASSED  ] 2 tests"));
  EXPECT_THAT(Trx{support::only_file_in(outputs, ".trx")}.names(),
              UnorderedElementsAre("Echo.Arguments", "Echo.Variable"));
}

}  // namespace
