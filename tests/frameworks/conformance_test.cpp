// What must hold in every framework.

#include "frameworks/adapters.hpp"

namespace frameworks {
namespace {

class Conformance : public AdapterTest {};
using testing::ContainsRegex;
using testing::ElementsAreArray;
using testing::UnorderedElementsAreArray;

const std::string odd = R"(Common.odd, [name] "quoted" a-b::c)";
const std::vector<std::string> common_uids{"Common.First", "Common.Answers", odd,
                                           "Common.Misbehaves", "Common.Last"};

TEST_P(Conformance, ListsUidsWithTheirSourceLinesAndRunsNothing) {
  const Finished run = program().run(GetParam().common + Arguments{"--list-tests", "json"});
  ASSERT_EQ(run.exit_code, 0) << run;
  const auto list = run.scratch->write("list.json", run.out);
  EXPECT_THAT(support::jq(list, ".tests[].uid"), ElementsAreArray(common_uids));
  const auto place = support::jq(list, ".tests[1].location | .file, .lineStart");
  const auto source = support::source_directory() / "tests/frameworks/programs" /
                      std::filesystem::path{place.at(0)}.filename();
  const Finished line = support::Command{"sed"}.run({"-n", place.at(1) + "p", source});
  EXPECT_THAT(line.out, HasSubstr("Answers"));
  EXPECT_EQ(run.err, "");
}

TEST_P(Conformance, SelectsByUidByTreeAndByShard) {
  EXPECT_THAT(Trx{run_all({"--filter-uid", odd, "Common.Last"})}.names_with("Passed"),
              UnorderedElementsAre(odd, "Common.Last"));
  EXPECT_THAT(Trx{run_all({"--treenode-filter", "/*/*/Common/*st"})}.names_with("Passed"),
              UnorderedElementsAre("Common.First", "Common.Last"));
  std::vector<std::string> sharded;
  for (const char* shard : {"1/2", "2/2"})
    sharded = sharded + Trx{play("", {"--shard", shard})}.names();
  EXPECT_THAT(sharded, UnorderedElementsAreArray(common_uids));

  const Finished unknown = program().run({"--filter-uid", "Common.Nothing"});
  EXPECT_EQ(unknown.exit_code, 5) << unknown;
  EXPECT_EQ(program().run({"--treenode-filter", "/*/*/Nothing/*"}).exit_code, 8);
}

TEST_P(Conformance, WritesEveryReportWithFailuresAndOutput) {
  const Finished run =
      program()
          .env("SCENE", "fail")
          .run(support::with_reports(GetParam().common + Arguments{"--report-html"}));
  EXPECT_EQ(run.exit_code, 2) << run;
  const Trx trx{run};
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre("Common.Answers"));
  EXPECT_THAT(trx.at("Common.Answers").message, AllOf(HasSubstr("41"), HasSubstr("42")));
  EXPECT_THAT(trx.at("Common.Answers").stack, HasSubstr("_cases.cpp:line "));
  EXPECT_EQ(trx.at(odd).out, "Odd is test 3 of its process\n");
  EXPECT_THAT(support::xpath(run.results() / "r.xml", "//testcase[failure]/@name"),
              ElementsAre("Answers"));
  EXPECT_THAT(support::jq(run.results() / "r.json", ".results.summary | .passed, .failed"),
              ElementsAre("4", "1"));
  EXPECT_THAT(support::read_file(support::only_file_in(run.results(), ".html")),
              HasSubstr("Misbehaves"));
}

TEST_P(Conformance, ShowsTheStackOfACrashAndKeepsEarlierResults) {
  for (const auto& [scene, signal, function] : {std::tuple{"segfault", "SIGSEGV", "write_through"},
                                                {"abort", "SIGABRT", "misbehave"},
                                                {"overflow", "SIGSEGV", "recurse"}}) {
    const Finished run = play(scene, {"--crashdump"});
    EXPECT_EQ(run.exit_code, 7) << run;
    const Trx trx{run};
    EXPECT_THAT(trx.names_with("Passed"), ElementsAre("Common.First", "Common.Answers", odd));
    EXPECT_THAT(trx.at("Common.Misbehaves").message, HasSubstr(signal));
    EXPECT_THAT(trx.at("Common.Misbehaves").stack,
                AllOf(HasSubstr(function), Not(ContainsRegex("Catch::|doctest::|boost::"))));
    EXPECT_THAT(support::files_in(run.results(), ".dmp"), Not(IsEmpty()));
  }
}

TEST_P(Conformance, TakesAnExitWithZeroForADeathAndCanGoOn) {
  const Finished run = play("exit", {"--on-crash", "continue"});
  EXPECT_EQ(run.exit_code, 7) << run;
  EXPECT_THAT(Trx{run}.names_with("Failed"), ElementsAre("Common.Misbehaves"));
  EXPECT_EQ(Trx{run}.at("Common.Last").out, "Last is test 1 of its process\n");
}

TEST_P(Conformance, RunsTestsInParallelHosts) {
  // The first test ends only once the fourth has begun.
  const Finished run = play("meet", {"--parallel", "2", "--timeout", "60s"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(Trx{run}.names_with("Passed"), UnorderedElementsAreArray(common_uids));
}

TEST_P(Conformance, GivesEachIsolatedTestAProcess) {
  const Trx trx{play("segfault", {"--isolation", "test"})};
  EXPECT_THAT(trx.names(), UnorderedElementsAreArray(common_uids));
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre("Common.Misbehaves"));
  for (const auto& result : trx.results) EXPECT_THAT(result.out, HasSubstr("is test 1 of"));
  EXPECT_THAT(Trx{play("", {"--isolation", "suite"})}.at("Common.Last").out, HasSubstr("test 5"));
}

TEST_P(Conformance, EndsATestAtItsTimeLimitAndGoesOn) {
  Program limited = program();
  limited.scratch().write("testconfig.json",
                          R"({"tests": [{"match": "*.Misbehaves", "timeout": "300ms"}]})");
  const Finished run =
      limited.env("SCENE", "hang").run(GetParam().common + Arguments{"--report-trx"});
  EXPECT_EQ(run.exit_code, 2) << run;
  const Trx trx{run};
  EXPECT_THAT(trx.at("Common.Misbehaves").stack, HasSubstr("misbehave"));
  EXPECT_EQ(trx.at("Common.Last").outcome, "Passed");
}

TEST_P(Conformance, RetriesATestOfAnyName) {
  const Finished run = play("flaky", {"--retry-failed-tests", "1"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(Trx{run}.notes, HasSubstr("passed on a retry: 1\n" + odd));
  EXPECT_EQ(play("fail", {"--retry-failed-tests", "1"}).exit_code, 2);
}

TEST_P(Conformance, RemembersFailuresInTheHistory) {
  Program remembered = program();
  const Arguments arguments = GetParam().common + Arguments{"--report-trx", "--history=h.db"};
  EXPECT_EQ(remembered.env("SCENE", "flaky").run(arguments).exit_code, 2);
  const Finished again = remembered.run(arguments + Arguments{"--rerun-failed"});
  EXPECT_THAT(Trx{again}.names(), ElementsAre(odd)) << again;

  EXPECT_EQ(remembered.env("SCENE", "fail").run(arguments).exit_code, 2);
  const Finished ordered = remembered.run(arguments + Arguments{"--order", "failed-first"});
  EXPECT_EQ(Trx{ordered}.at("Common.Answers").out, "Answers is test 1 of its process\n");
}

TEST_P(Conformance, RepeatsATestForADriver) {
  const Finished run = play("", {"--filter-uid", odd, "--stress", "1200"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("1200"));
}

TEST_P(Conformance, StopsAtTheMostFailures) {
  const Finished run = play("fail", {"--maximum-failed-tests", "1"});
  EXPECT_EQ(run.exit_code, 13) << run;
  EXPECT_THAT(Trx{run}.names(), ElementsAre("Common.First", "Common.Answers"));
}

TEST_P(Conformance, PrintsACommandThatRunsAFailedTestAgain) {
  Program flaky = program();
  const Finished run = flaky.env("SCENE", "flaky")
                           .run(GetParam().common + GetParam().junit + Arguments{"--no-banner"});
  const std::size_t start = run.out.find(flaky.path().string() + " ");
  ASSERT_NE(start, std::string::npos) << run;
  const std::string command = run.out.substr(start, run.out.find('\n', start) - start);
  EXPECT_THAT(command, Not(HasSubstr("own.xml")));
  const Finished again =
      support::Command{"bash"}.in(flaky.shared_scratch()).run({"-c", command + " --report-trx"});
  EXPECT_THAT(Trx{again}.names(), ElementsAre(odd)) << command;
}

TEST_P(Conformance, ExitsAsTheFrameworkWouldWithoutAnOption) {
  for (const char* config : {"{}", R"({"commandLineOptions": {"parallel": 2}})"}) {
    Program configured = program();
    configured.scratch().write("testconfig.json", config);
    EXPECT_EQ(configured.run(GetParam().common).exit_code, 0);
    const Finished run = configured.env("SCENE", "fail").run(GetParam().common);
    EXPECT_EQ(run.exit_code, GetParam().failure_code) << run;
    EXPECT_THAT(run.out, AllOf(HasSubstr("Answers"), HasSubstr("41")));
    EXPECT_EQ(run.out.find("[  FAILED  ]") != std::string::npos, GetParam().name == gtest.name);
    EXPECT_EQ(configured.env("SCENE", "segfault").run(GetParam().common).signal, SIGSEGV);
  }
}

TEST_P(Conformance, KeepsTheFrameworksOwnReportTrue) {
  const auto failed_in = [](const Finished& run) {
    return support::xpath(*run.scratch / "own.xml", "//testcase[failure or error]/@name");
  };
  EXPECT_THAT(failed_in(play("fail", GetParam().junit)), ElementsAre("Answers"));
  EXPECT_THAT(failed_in(play("segfault", GetParam().junit)), Contains(HasSubstr("Misbehaves")));
  for (const char* option : {"--parallel=2", "--retry-failed-tests=1"}) {
    const Finished run = play("fail", GetParam().junit + Arguments{option});
    EXPECT_THAT(failed_in(run), ElementsAre("Answers")) << option;
    EXPECT_THAT(support::xpath(*run.scratch / "own.xml", "//testcase/@name"), Contains("Last"));
  }
}

TEST_P(Conformance, RunsUnderAProgramsOwnMain) {
  for (const Arguments& schedule : schedules) {
    const Finished run = program("_own_main")
                             .env("SCENE", "fail")
                             .run(GetParam().common + Arguments{"--report-trx"} + schedule);
    EXPECT_EQ(run.exit_code, 2) << run;
    EXPECT_THAT(Trx{run}.names(), UnorderedElementsAreArray(common_uids));
    EXPECT_TRUE(exists(*run.scratch / "acquired"));
  }
}

TEST_P(Conformance, RunsInOneProcess) {
  EXPECT_THAT(Trx{play("fail", {"--in-process"})}.names_with("Failed"),
              ElementsAre("Common.Answers"));
  EXPECT_THAT(Trx{play("segfault", {"--in-process"})}.at("Common.Misbehaves").message,
              HasSubstr("SIGSEGV"));
}

INSTANTIATE_TEST_SUITE_P(Each, Conformance,
                         testing::Values(gtest, doctest, catch2, catch2_v3, boost_test),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace frameworks
