// What each framework has of its own.

#include "frameworks/adapters.hpp"

namespace frameworks {
namespace {

class Doctest : public AdapterTest {};
class Catch2 : public AdapterTest {};
class Catch2V3 : public AdapterTest {};
class BoostTest : public AdapterTest {};

/// Finds the tests with the framework's own script for CTest, and runs them through that.
Finished run_through_ctest(const Program& program, const std::string& script) {
  const std::string folder = program.scratch().path();
  const Finished discovery = support::Command{CMAKE_PROGRAM}.run(
      {"-DTEST_TARGET=cases", "-DTEST_EXECUTABLE=" + program.path().string(),
       "-DTEST_WORKING_DIR=" + folder, "-DTEST_LIST=cases",
       "-DCTEST_FILE=" + folder + "/CTestTestfile.cmake", "-P", script});
  EXPECT_EQ(discovery.exit_code, 0) << discovery;
  return support::Command{CTEST_PROGRAM}.run({"--test-dir", folder});
}

TEST_P(Doctest, PrintsAndExitsAsUnderItsOwnMain) {
  for (const Arguments& arguments :
       std::vector<Arguments>{{},
                              {"--list-test-cases"},
                              {"--list-reporters"},
                              {"--version"},
                              {"-tc=nothing"},
                              {"-ob=rand", "-rs=5", "-f=2", "-l=6", "-s"},
                              {"--no-skip", "-sc=fine"},
                              {"--abort-after=1"},
                              {"-r=xml"},
                              {"--no-exitcode", "unknown"}}) {
    expect_as_under_own_main(arguments);
  }
}

TEST_P(Doctest, KeepsTheMeaningOfSubcasesAndDecorators) {
  for (const Arguments& schedule : schedules) {
    const Trx trx{run_all(schedule + Arguments{"-tse=Common"})};
    EXPECT_THAT(trx.names_with("Passed"),
                UnorderedElementsAre("should fail", "may fail", "twin (doctest_cases.cpp)"));
    EXPECT_THAT(trx.names_with("NotExecuted"), ElementsAre("skipped"));
    EXPECT_THAT(trx.at("subcases").message,
                AllOf(HasSubstr("CHECK( 2 == 3 )\n  logged: the context\nSection: outer / inner"),
                      HasSubstr("thrown text\n  logged: the context\nSection: outer / throwing")));
    EXPECT_THAT(trx.at("subcases").out, HasSubstr("a remark"));
    EXPECT_EQ(trx.at("subcases").class_name, "doctest_cases");
    EXPECT_THAT(trx.at("should fail but passes").message, HasSubstr("should_fail"));
    EXPECT_THAT(trx.at("fails too seldom").message, HasSubstr("expected_failures: 2"));
  }
  EXPECT_THAT(Trx{play("abort")}.at("Common.Misbehaves").message, HasSubstr("Section: badly"));
}

TEST_P(Doctest, TellsEqualNamesApartInAnyOrder) {
  const std::string second = "twin (doctest_cases.cpp #2)";
  for (const char* order : {"--rand-seed=1", "--rand-seed=2", "--rand-seed=3"}) {
    const Trx trx{run_all({"--order-by=rand", order, "--filter-uid", second})};
    EXPECT_THAT(trx.names(), ElementsAre(second));
    EXPECT_THAT(trx.at(second).message, HasSubstr("the second twin"));
  }
}

TEST_P(Doctest, SkipsWhatItsAbortLeavesOut) {
  const Finished run = play("fail", {"--abort-after=1"});
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_THAT(Trx{run}.names_with("NotExecuted"), Contains("Common.Last"));
  const Trx retried{play("flaky", {"--abort-after=1", "--retry-failed-tests=1"})};
  EXPECT_EQ(retried.at("Common.Last").outcome, "Passed");
}

TEST_P(Doctest, TakesADashInAPatternLiterally) {
  Program ruled = program();
  ruled.scratch().write("testconfig.json",
                        R"({"tests": [{"match": "*-b::*", "isolation": "test"}]})");
  const Trx trx{ruled.run({"--report-trx", "-ts=Common"})};
  EXPECT_THAT(trx.at("Common.Last").out, HasSubstr("is test 4 of"));
}

TEST_P(Doctest, IsDiscoveredByCTest) {
  const Finished run = run_through_ctest(program(), DOCTEST_DIRECTORY "/doctestAddTests.cmake");
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("5 tests failed out of 12"), HasSubstr("subcases (Failed)")));
}

TEST_P(Catch2, PrintsAndExitsAsUnderItsOwnMain) {
  for (const Arguments& arguments : std::vector<Arguments>{{},
                                                           {"--list-tests"},
                                                           {"--list-tests", "[secret]"},
                                                           {"--list-tags"},
                                                           {"nothing"},
                                                           {"[secret],First", "-s#"},
                                                           {"--order", "lex", "-x", "2"},
                                                           {"sections", "-c", "fine"},
                                                           {"-r", "xml", "-w", "NoAssertions"},
                                                           {"--unknown"}}) {
    expect_as_under_own_main(arguments);
  }
}

TEST_P(Catch2, KeepsTheMeaningOfSectionsGeneratorsAndTags) {
  for (const Arguments& schedule : schedules) {
    const Trx trx{run_all(schedule)};
    EXPECT_THAT(trx.names(), Not(Contains("hidden")));
    EXPECT_THAT(trx.names_with("Passed"), testing::IsSupersetOf({"should fail", "may fail"}));
    EXPECT_THAT(trx.at("sections").message,
                AllOf(HasSubstr("2 == 3\n  with message: the context\nSection: outer / inner"),
                      HasSubstr("exception: thrown text"), HasSubstr("Section: outer / throwing")));
    EXPECT_THAT(trx.at("sections").out, HasSubstr("a remark"));
    EXPECT_THAT(trx.at("generator").message, HasSubstr("value := 2"));
    EXPECT_THAT(trx.at("should fail but passes").message, HasSubstr("[!shouldfail]"));
  }
  EXPECT_THAT(Trx{play("abort")}.at("Common.Misbehaves").message, HasSubstr("Section: badly"));
}

TEST_P(Catch2, RunsAHiddenTestOnlyWhenAskedTo) {
  for (const Arguments& asking : {Arguments{"[secret]"}, Arguments{"--filter-uid", "hidden"}}) {
    EXPECT_THAT(Trx{run_all(asking)}.at("hidden").message, HasSubstr("it ran"));
  }
}

TEST_P(Catch2, HasItsTagsAsCategories) {
  const Finished run =
      program().run(support::with_reports({"--treenode-filter", "/**[TestCategory=quick]"}));
  EXPECT_THAT(support::xpath(run.results() / "r.trx", "//TestCategoryItem/@TestCategory"),
              UnorderedElementsAre("common", "quick"));
  EXPECT_THAT(support::jq(run.results() / "r.json", ".results.tests[].tags[]"),
              UnorderedElementsAre("common", "quick"));
  support::expect_valid_reports(run.results());
}

TEST_P(Catch2, IsDiscoveredByCTest) {
  const bool is_v2 = GetParam().name == catch2.name;
  const Finished run =
      run_through_ctest(program(), is_v2 ? CATCH2_V2_DIRECTORY "/CatchAddTests.cmake"
                                         : CATCH2_V3_DIRECTORY "/CatchAddTests.cmake");
  EXPECT_THAT(run.out, HasSubstr("sections (Failed)"));
  EXPECT_THAT(run.out, testing::ContainsRegex("quoted.* Passed"));
}

TEST_P(Catch2V3, KeepsItsSkipsShardsAndTwins) {
  expect_as_under_own_main({"skips"});
  expect_as_under_own_main({"skips", "--allow-running-no-tests"});
  expect_as_under_own_main({"--shard-count", "3", "--shard-index", "1"});
  expect_as_under_own_main({"[unclosed", "-w", "UnmatchedTestSpec"});
  const Finished run = run_all({"skips,twin"});
  const Trx trx{run};
  EXPECT_THAT(trx.at("skips").message, HasSubstr("not today"));
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre("twin (catch2_cases.cpp #2)"));
  EXPECT_THAT(trx.notes, HasSubstr("--rng-seed="));
  EXPECT_THAT(run.out, testing::ContainsRegex("--rng-seed=[0-9]+ --filter-uid"));
  EXPECT_EQ(run_all({"skips"}).exit_code, 0);
}

TEST_P(BoostTest, PrintsAndExitsAsUnderItsOwnMain) {
  for (const Arguments& arguments :
       std::vector<Arguments>{{},
                              {"--list_content"},
                              {"--list_labels"},
                              {"--run=@quick", "-r", "detailed"},
                              {"--run_test=disabled"},
                              {"--random=5", "--log_level=message"},
                              {"--log_format=XML", "--no_result_code"},
                              {"-t", "reads_arguments", "--", "own"}}) {
    expect_as_under_own_main(arguments);
  }
}

TEST_P(BoostTest, KeepsTheMeaningOfDependenciesFixturesAndDecorators) {
  for (const Arguments& schedule : schedules) {
    const Trx trx{run_all(schedule + Arguments{"--", "--own"})};
    EXPECT_THAT(trx.names_with("Passed"),
                testing::IsSupersetOf(
                    {"needs_preparation", "outer.inner.prepares", "expects_failure", "data._0"}));
    EXPECT_THAT(trx.names_with("NotExecuted"),
                UnorderedElementsAre("needs_failure", "disabled", "broken.never_runs"));
    EXPECT_THAT(trx.at("needs_failure").message, HasSubstr("\"outer/with_context\" has failed"));
    EXPECT_THAT(trx.at("outer.with_context").message,
                HasSubstr("[2 != 3]\n  context: the context"));
    EXPECT_THAT(trx.at("throws").message, HasSubstr("thrown text"));
    EXPECT_THAT(trx.at("data._1").message, HasSubstr("value = 1"));
    EXPECT_THAT(trx.at("broken.Suite set-up").message, HasSubstr("no server"));
    EXPECT_THAT(trx.at("reads_arguments").out, AllOf(HasSubstr(": --own"), HasSubstr("a remark")));
  }
}

TEST_P(BoostTest, SelectsByLabelAndBringsDependencies) {
  EXPECT_THAT(Trx{run_all({"--treenode-filter", "/**[TestCategory=common]"})}.names(),
              testing::SizeIs(5));
  EXPECT_THAT(Trx{run_all({"--filter-uid", "needs_preparation"})}.names_with("Passed"),
              ElementsAre("outer.inner.prepares", "needs_preparation"));
  for (const Arguments& schedule : schedules) {
    EXPECT_EQ(run_all(schedule + Arguments{"--filter-uid", "needs_failure"}).exit_code, 2);
  }
}

TEST_P(BoostTest, RunsATestOnceItsDependencyPassesOnARetry) {
  const Finished run =
      program()
          .env("SCENE", "flaky")
          .run({"--report-trx", "--retry-failed-tests=1", "--run_test=needs_preparation"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_EQ(Trx{run}.at("needs_preparation").outcome, "Passed");
}

TEST_P(BoostTest, SetsItsGlobalFixtureUpOnceInAHost) {
  EXPECT_EQ(Trx{play("", {"--parallel", "1"})}.output, "global set-up\n");
  for (const Arguments& schedule : schedules) {
    const Finished run = play("global", schedule);
    EXPECT_EQ(run.exit_code, 2) << run;
    EXPECT_THAT(Trx{run}.at("boost_test_cases.Global set-up").message, HasSubstr("no database"));
    EXPECT_THAT(Trx{run}.names_with("NotExecuted"), testing::SizeIs(5));
  }
}

TEST_P(BoostTest, RetriesASuitesFixtureWithTheTestsOfTheSuitesInIt) {
  const Arguments retry{"--report-trx", "--retry-failed-tests=1", "-t", "outer/harmless,inner"};
  const Finished spoilt = program().env("SCENE", "outer_spoilt").run(retry);
  EXPECT_EQ(spoilt.exit_code, 2) << spoilt;
  const Finished flaky = program().env("SCENE", "outer_flaky").run(retry);
  EXPECT_EQ(flaky.exit_code, 0) << flaky;
  EXPECT_EQ(Trx{flaky}.at("outer.inner.prepares").outcome, "Passed");
}

TEST_P(BoostTest, GivesUpOnTheTestsBehindASetUpThatKeepsCrashing) {
  for (const char* option : {"--parallel=2", "--isolation=test", "--on-crash=continue"}) {
    const Finished run = program().env("SCENE", "outer_crashes").run({"--report-trx", option});
    EXPECT_EQ(run.exit_code, 7) << run;
    const Trx trx{run};
    EXPECT_THAT(trx.at("outer.inner.prepares").message, HasSubstr("The suite's set-up kept"));
    EXPECT_THAT(trx.at("needs_preparation").message, HasSubstr("a suite that it needs"));
    EXPECT_EQ(trx.at("data._0").outcome, "Passed");
  }
}

TEST_P(BoostTest, EndsTheRunWhenItsGlobalConfigurationFails) {
  for (const Arguments& schedule : schedules) {
    const Finished run = play("configuration", schedule);
    EXPECT_EQ(run.exit_code, 2) << run;
    EXPECT_THAT(Trx{run}.at("boost_test_cases.Global set-up").message, HasSubstr("no licence"));
  }
}

TEST_P(BoostTest, StartsWithoutReadingWhatItHasNotInitialised) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "Valgrind cannot run a program that has a sanitizer";
#endif
  const Finished run = support::Command{"valgrind"}.run(
      {"--quiet", "--error-exitcode=42", program().path(), "--run_test=Common/First"});
  EXPECT_EQ(run.exit_code, 0) << run;
}

TEST_P(BoostTest, CannotBeToldToCatchACrash) {
  EXPECT_EQ(play("abort", {"--catch_system_errors=yes"}).exit_code, 7);
}

INSTANTIATE_TEST_SUITE_P(Own, Doctest, testing::Values(doctest), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Own, Catch2, testing::Values(catch2, catch2_v3),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Own, Catch2V3, testing::Values(catch2_v3),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Own, BoostTest, testing::Values(boost_test),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace frameworks
