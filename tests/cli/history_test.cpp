#include "history.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;

TEST_F(History, LabelsFollowATestFromNewToFailing) {
  EXPECT_EQ(label({"--configuration", "first"}), "");
  test("A.other");
  EXPECT_EQ(label(), "[REGRESSION]");
  EXPECT_EQ(label(), "[failing: failed 1/1 in last 14d]");
  test("A.a");
  test("A.a=skip");
  EXPECT_EQ(label(), "[flaky: failed 2/3 in last 14d]");
  test("A.a=crash");
  EXPECT_EQ(label({"--history-days", "3"}), "[flaky: failed 4/5 in last 3d]");
  EXPECT_EQ(label(), "[failing: failed 5/6 in last 14d]");
  EXPECT_EQ(last_.exit_code, 2);
}

TEST_F(History, AFixIsNoFlakiness) {
  for (const bool has_id : {true, false}) {
    std::filesystem::remove(path("h.db"));
    rebuild(has_id);
    test("A.a=fail");
    rebuild(has_id);
    test("A.a");
    EXPECT_EQ(label(), "[REGRESSION]");
    EXPECT_EQ(label(), "[flaky: failed 2/3 in last 14d]");
  }
}

TEST_F(History, RepeatsAreOneRun) {
  test("A.a=fail_once", {"--gtest_repeat=3"});
  EXPECT_EQ(label(), "[flaky: failed 1/1 in last 14d]");
}

TEST_F(History, APassOnRetryShowsFlakiness) {
  test("A.a=fail_once", {"--retry-failed-tests=1"});
  EXPECT_EQ(label(), "[flaky: failed 1/1 in last 14d]");
}

TEST_F(History, InCiOnlyTheBranchCountsAndNoPullRequest) {
  const struct {
    Variables main;
    Variables other;
    Variables request;
  } services[] = {
      {{{"GITHUB_ACTIONS", "true"}, {"GITHUB_REF", "refs/heads/main"}},
       {{"GITHUB_REF", "refs/heads/other"}},
       {{"GITHUB_REF", "refs/pull/7/merge"}, {"GITHUB_BASE_REF", "main"}}},
      {{{"TF_BUILD", "True"}, {"BUILD_SOURCEBRANCH", "refs/heads/main"}},
       {{"BUILD_SOURCEBRANCH", "refs/heads/other"}},
       {{"SYSTEM_PULLREQUEST_TARGETBRANCH", "refs/heads/main"}}},
      {{{"GITLAB_CI", "true"}, {"CI_COMMIT_REF_NAME", "main"}},
       {{"CI_COMMIT_REF_NAME", "other"}},
       {{"CI_MERGE_REQUEST_IID", "7"}, {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"}}}};
  for (const auto& service : services) {
    const auto build = [&](Variables variables) {
      variables.insert(service.main.begin(), service.main.end());
      variables_ = variables;
    };
    std::filesystem::remove(path("h.db"));
    variables_ = {};
    make_flaky();
    build(service.other);
    make_flaky();
    build({});
    test("A.a");
    build(service.request);
    EXPECT_EQ(label(), "[REGRESSION]");
    EXPECT_EQ(label(), "[REGRESSION]");
    test("A.a A.b", {"--rerun-failed"});
    EXPECT_THAT(started(), ElementsAre("A.a"));
    build({});
    EXPECT_EQ(label(), "[REGRESSION]");
    build(service.request);
    EXPECT_EQ(label(), "[flaky: failed 1/2 in last 14d]");
  }
}

TEST_F(History, LaunchesOfOneTestCountAsRunsOfThatTestAlone) {
  write("testconfig.json", R"({"commandLineOptions": {"history": "h.db"}})");
  rebuild();
  variables_ = {{"CTEST_INTERACTIVE_DEBUG_MODE", "1"}};
  const auto round = [&] {
    for (const std::string name : {"b", "c", "d", "a"}) {
      last_ = crowd("A.a=fail A.b A.c A.d").run({"--gtest_filter=A." + name});
    }
    EXPECT_EQ(last_.exit_code, 1);
    return last_.err;
  };
  EXPECT_EQ(round(), "");
  round();
  EXPECT_THAT(round(), HasSubstr("A.a [failing: failed 2/2 in last 14d]"));
}

TEST_F(History, LabelsReachEveryReportAndFailuresBeyondTheFirstThousand) {
  test("A.a");
  test(support::tests_of("A", 1001, "fail"),
       support::with_reports(
           {"--results-directory=.", "--report-html", "--report-html-filename=r.html"}));
  EXPECT_THAT(Trx{path("r.trx")}.at("A.T1000").message, HasSubstr("[REGRESSION]"));
  EXPECT_THAT(support::xpath(path("r.xml"), "//property[@value='REGRESSION']"),
              testing::SizeIs(1001));
  EXPECT_THAT(support::jq(path("r.json"), ".results.tests[0].message[:12]"),
              ElementsAre("[REGRESSION]"));
  EXPECT_THAT(read("r.html"), HasSubstr(R"("labels":["REGRESSION"])"));

  test("A.a", {"--results-directory=.", "--report-html", "--report-html-filename=r.html"});
  EXPECT_THAT(read("r.html"), HasSubstr(R"("past":[0,0,)"));
}

TEST_F(History, OnlyACompleteRunOfKnownFailuresIsAllowedToPass) {
  make_flaky();
  write("q.txt", "\xef\xbb\xbf# known\r\n\r\n  Q.one \r\nQ.t?o*\r\n");
  const std::string before = read("h.db");
  const struct {
    std::string script;
    std::string option;
    int exit_code;
  } rows[] = {{"A.a=fail Q.one=fail Q.two=fail", "--on-crash=stop", 0},
              {"A.a=fail A.b=fail", "--on-crash=stop", 2},
              {"A.a=fail Q.one2=fail", "--on-crash=stop", 2},
              {"A.a=fail", "--retry-failed-tests=1", 2},
              {"A.a=fail", "--gtest_repeat=3", 2},
              {"A.a=fail_alternately", "--gtest_repeat=4", 0},
              {"Q.one=fail", "--gtest_repeat=3", 0},
              {"Q.one=fail", "--retry-failed-tests=1", 0},
              {"Q.one=hang", "--test-timeout=100ms", 0},
              {"A.a=crash", "--on-crash=continue", 7},
              {"Q.one=crash", "--on-crash=continue", 7},
              {"A.a=fail", "--dialect=framework", 0},
              {"A.a=fail A.b=leak_mock", "--dialect=framework", 1},
              {"A.a=fail A.b", "--gtest_fail_fast", 2},
              {"A.a=fail B.b", "--gtest_fail_fast", 2},
              {"A.a=fail A.b", "--maximum-failed-tests=1", 13}};
  for (const auto& row : rows) {
    write("h.db", before);
    test(row.script, {"--allow-known-flaky", "--quarantine-file=q.txt", row.option});
    EXPECT_EQ(last_.exit_code, row.exit_code) << row.script << " " << row.option << last_;
  }
  EXPECT_EQ(test("Q.one=fail", {"--report-azdo-quarantine-file=q.txt"}).exit_code, 2);
  EXPECT_THAT(last_.out, HasSubstr("[REGRESSION] [quarantined]"));
  EXPECT_EQ(test("Q.one=fail", {"--allow-known-flaky", "--quarantine-file=gone"}).exit_code, 2);
  EXPECT_THAT(last_.err, HasSubstr("No test is quarantined: cannot read"));
}

TEST_F(History, ASanitizersFindingIsNotExcused) {
  program_ = support::program_path("crowd_ubsan");
  make_flaky();
  write("q.txt", "Q.*");
  for (const char* script : {"A.a=overflow_once", "Q.a=overflow_once"}) {
    test(script, {"--allow-known-flaky", "--quarantine-file=q.txt", "--retry-failed-tests=1"});
    EXPECT_EQ(last_.exit_code, 2) << last_;
  }
}

TEST(AllowKnownFlaky, DoesNotExcuseAMainThatFailsForItsOwnReason) {
  for (const bool is_platform : {true, false}) {
    support::Program program{"own_main"};
    const support::Arguments arguments{is_platform ? "--dialect=platform" : "--dialect=framework",
                                       "--allow-known-flaky", "--quarantine-file",
                                       program.scratch().write("q.txt", "Own.Untidy\n"),
                                       "--gtest_filter=Own.Untidy"};
    EXPECT_EQ(program.run(arguments).exit_code, 0);
    const support::Finished run = program.env("MAIN_FAILS", "1").run(arguments);
    EXPECT_EQ(run.exit_code, is_platform ? 7 : 1) << run;
  }
}

TEST_F(History, ATestIsSlowOnlyAgainstItsOwnPast) {
  const auto timed = [](const char* name, const char* time) {
    return std::string{"<testcase classname='A' name='"} + name + "' time='" + time + "'/>";
  };
  for (const auto age : {1h, 2h, 3h}) {
    import(timed("a", "0.1") + timed("tiny", "0.001") + timed("long", "300"), age);
  }
  write("now/crowd.xml", junit(timed("a", "0.4") + timed("tiny", "0.004") + timed("long", "310")));
  const auto labels = [&](Arguments arguments) {
    arguments.insert(arguments.end(), {"now", "--history=h.db"});
    return support::xpath(merge(arguments).path, "//*[local-name()='Label']");
  };
  EXPECT_THAT(labels({}), ElementsAre());
  EXPECT_THAT(labels({"--slow-test-min-sample=3"}), ElementsAre("slow: 400ms, usually 100ms"));
  EXPECT_THAT(labels({"--slow-test-min-sample=3", "--slow-test-multiplier=4.5"}), ElementsAre());
  EXPECT_THAT(query({"slow", "--top=2"}, ".[] | .uid, .usualMs"),
              ElementsAre("A.long", "300000", "A.a", "100"));

  import(timed("quick", "0.001"), 4h);
  test("A.quick=doze", {"--slow-test-min-sample=1"});
  EXPECT_THAT(last_.out, HasSubstr("Slower than usual:\n  A.quick [slow: "));
  EXPECT_EQ(last_.exit_code, 0);
}

TEST_F(History, FailedTestsGoFirstOrAlone) {
  const std::string all = "A.a A.b B.c Fixture.d Fixture.e";
  test("A.a A.b B.c=fail Fixture.d Fixture.e=fail");
  const std::string before = read("h.db");
  test(all, {"--order", "failed-first"});
  EXPECT_THAT(started(), ElementsAre("B.c", "Fixture.d", "Fixture.e", "A.a", "A.b"));
  EXPECT_EQ(support::logged(*scratch_, "set_up").size(), 1);

  write("h.db", before);
  EXPECT_EQ(test(all, {"--rerun-failed"}).exit_code, 0) << last_;
  EXPECT_THAT(started(), ElementsAre("B.c", "Fixture.e"));
  test(all, {"--rerun-failed"});
  EXPECT_EQ(started().size(), 5);
  EXPECT_THAT(last_.out, HasSubstr("No test failed last time"));
}

TEST_F(History, ARerunIncludesWhatTheLastRunDidNotReach) {
  for (const auto& [script, option] : {std::pair{"A.a A.b=crash A.c", "--on-crash=stop"},
                                       std::pair{"A.a A.b=fail A.c", "--gtest_fail_fast"}}) {
    test("A.a A.b A.c");
    test(script, {option});
    test("A.a A.b=fail A.c", {"--rerun-failed"});
    EXPECT_THAT(started(), ElementsAre("A.b", "A.c")) << option;
    test("A.a A.b A.c", {"--rerun-failed"});
    EXPECT_THAT(started(), ElementsAre("A.b")) << option;
  }
  EXPECT_THAT(query({"flaky"}, ".[].uid"), ElementsAre("A.b"));
  EXPECT_THAT(query({"slow"}, "length"), ElementsAre("3"));
}

TEST_F(History, ARerunDoesNotHideAFailureOutsideATest) {
  variables_ = {{"TEAR_DOWN", "fail"}};
  test("A.a=fail Fixture.b");
  EXPECT_EQ(test("A.a Fixture.b", {"--rerun-failed"}).exit_code, 2) << last_;
}

TEST_F(History, APullRequestRerunsItsOwnFailures) {
  variables_ = {{"GITHUB_ACTIONS", "true"}, {"GITHUB_REF", "refs/heads/main"}};
  variables_["GITHUB_BASE_REF"] = "main";
  test("A.a=fail A.b");
  variables_.erase("GITHUB_BASE_REF");
  test("A.a A.b=fail");
  variables_["GITHUB_BASE_REF"] = "main";
  EXPECT_EQ(test("A.a=fail A.b", {"--rerun-failed"}).exit_code, 2);
  EXPECT_THAT(started(), ElementsAre("A.a"));
}

TEST_F(History, ARerunFromADamagedFileRunsEverything) {
  const std::string all = support::tests_of("A", 20, "fail");
  test(all);
  sql("UPDATE chunks SET entries = x'0102030405' WHERE id = (SELECT max(id) FROM chunks)");
  test(all, {"--rerun-failed"});
  EXPECT_EQ(started().size(), 20) << last_;
}

TEST_F(History, ParallelHostsStartTheLongestFirst) {
  import("<testcase classname='A' name='y' time='2'/><testcase classname='A' name='z' time='9'/>",
         1h);
  test(support::tests_of("A", 6) + "A.y=meet A.z=meet", {"--parallel=2"});
  auto first = started();
  first.resize(2);
  EXPECT_THAT(first, ElementsAre("A.z", "A.y"));
}

TEST_F(History, ImportKeepsDatesAndSeedsEveryBranch) {
  for (int day = 1; day <= 4; ++day) import(day % 2 == 0 ? a_fails : a_passes, day * 24h);
  import(a_fails, 20 * 24h);
  EXPECT_THAT(query({"import", "crowd.xml"}, ".added"), ElementsAre("0"));
  EXPECT_THAT(query({"flaky"}, ".[] | .uid, .failed, .runs, .recent"),
              ElementsAre("A.a", "2", "4", "F.F."));
  EXPECT_THAT(query({"show", "A.a", "--history-days=30"}, "length"), ElementsAre("5"));
  EXPECT_EQ(proctor({"history", "--history=h.db", "flaky"}).out,
            "Failed  Runs  Recent  Executable  Test\n2       4     F.F.    crowd       A.a\n");
  variables_ = {{"GITHUB_ACTIONS", "true"}, {"GITHUB_REF", "refs/heads/any"}};
  EXPECT_EQ(label(), "[flaky: failed 2/4 in last 14d]");
}

TEST_F(History, ABranchMayBeGivenAsItsRef) {
  write("crowd.xml", junit(a_fails));
  query({"import", "crowd.xml", "--branch=refs/heads/main"}, ".");
  EXPECT_THAT(query({"show", "A.a", "--branch=refs/heads/main"}, ".[].where"),
              ElementsAre("branch main"));
}

TEST_F(History, ShardsTheirReportsAndTheirMergeAreOneRun) {
  make_flaky();
  for (const std::string shard : {"1", "2"}) {
    test("A.a=fail A.b A.c A.d",
         support::with_reports({"--shard", shard + "/2", "--results-directory", shard}));
  }
  for (int again = 0; again < 2; ++again) {
    EXPECT_THAT(merge({"1", "2", "--history=h.db", "--history-days=7"}).at("A.a").message,
                testing::MatchesRegex(R"(\[flaky: failed 1/2 in last 7d\] [^[]*)"));
    EXPECT_THAT(last_.out, HasSubstr("failed A.a (crowd) [flaky: failed 1/2 in last 7d]"));
  }
  for (const char* report : {"1/r.trx", "1/r.xml", "2/r.json", "out/all.trx"}) {
    EXPECT_THAT(query({"import", report}, ".added"), ElementsAre("0")) << report;
  }
  EXPECT_THAT(query({"show", "A.a"}, ".[].outcome"), ElementsAre("failed", "passed", "failed"));
}

TEST_F(History, AReportRemembersItsBuildAndPullRequest) {
  variables_ = {
      {"GITHUB_ACTIONS", "true"}, {"GITHUB_HEAD_REF", "fix"}, {"GITHUB_BASE_REF", "main"}};
  test("A.a=fail", support::with_reports({"--results-directory=."}));
  const auto recorded = query({"show", "A.a"}, ".[] | .where, .build");
  ASSERT_THAT(recorded, ElementsAre("pull request fix", Not("")));
  for (const std::string ending : readable_endings) {
    std::filesystem::remove(path("h.db"));
    query({"import", "r" + ending, "--branch=main"}, ".");
    EXPECT_EQ(query({"show", "A.a"}, ".[] | .where, .build"), recorded) << ending;
  }
}

}  // namespace
}  // namespace cli
