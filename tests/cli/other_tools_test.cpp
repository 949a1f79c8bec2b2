// Reports that other tools wrote.

#include <cstdlib>

#include "cli/merging.hpp"

namespace cli {
namespace {

using OtherTools = Merging;

TEST_F(OtherTools, CTestTestsThatCouldNotStartAreFailed) {
  write("CTestTestfile.cmake", R"(
      add_test(Suite.Passes sh -c "echo hello")
      add_test(fails false)
      add_test(missing /no/such/program)
      add_test(skips sh -c "exit 77")
      add_test(disabled true)
      add_test(lacks_file true)
      add_test(lacks_fixture true)
      set_tests_properties(fails PROPERTIES FIXTURES_SETUP server)
      set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 77)
      set_tests_properties(disabled PROPERTIES DISABLED ON)
      set_tests_properties(lacks_file PROPERTIES REQUIRED_FILES /no/such/file)
      set_tests_properties(lacks_fixture PROPERTIES FIXTURES_REQUIRED server))");
  const auto ctest = support::Command{CTEST_PROGRAM}.in(scratch_).run({"--output-junit", "c.xml"});
  ASSERT_THAT(ctest.out, HasSubstr("4 tests failed"));
  const Trx trx = merge({"c.xml"});
  EXPECT_THAT(trx.names_with("Failed"),
              ElementsAre("fails", "missing", "lacks_file", "lacks_fixture"));
  EXPECT_THAT(trx.names_with("NotExecuted"), ElementsAre("skips", "disabled"));
  EXPECT_EQ(trx.at("Suite.Passes").out, "hello\n");
}

TEST_F(OtherTools, AFailureInAFormatThatIsNotReadNeverLeavesAPass) {
  const auto catch2 = support::Command{CATCH2_SAMPLE}.in(scratch_);
  const auto googletest = support::Command{support::program_path("basic_plain")}.in(scratch_);
  write("in/passed.xml", junit("<testcase name='a'/>"));
  catch2.run({"-r", "xml", "-o", "in/c.xml", "may fail"});
  googletest.run({"--gtest_output=json:in/g.json", "--gtest_filter=Math.Adds"});
  EXPECT_EQ(merge({"in"}).outcome, "Completed");

  catch2.run({"-r", "xml", "-o", "in/c.xml", "has sections"});
  googletest.run({"--gtest_output=json:in/g.json"});
  const Trx trx = merge({"in"});
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre(testing::EndsWith("Incomplete run")));
  EXPECT_THAT(trx.notes, HasSubstr("in/c.xml holds a failure"));
  EXPECT_THAT(trx.notes, HasSubstr("in/g.json holds a failure"));
}

TEST_F(OtherTools, Catch2KeepsItsOwnVerdicts) {
  const auto merged = [&](const std::string& tests) {
    support::Command{CATCH2_SAMPLE}.in(scratch_).run({"-r", "junit", "-o", "c.xml", tests});
    return merge({"c.xml"});
  };
  const Trx trx = merged("~[.]");
  ASSERT_THAT(trx.names_with("Failed"), ElementsAre("catch2_sample.global.has sections/bad"));
  EXPECT_THAT(trx.at("catch2_sample.global.has sections/bad").message, HasSubstr("4 == 5"));
  EXPECT_EQ(merged("may fail").outcome, "Completed");
  EXPECT_EQ(merged("should fail").outcome, "Failed");
  EXPECT_THAT(merged("dies").notes, HasSubstr("The run is incomplete."));
}

TEST_F(OtherTools, GoogleTestResultsAreReadAndItsListingIsNot) {
  const auto plain = support::Command{support::program_path("basic_plain")}.in(scratch_);
  plain.run({"--gtest_output=xml:one/r.xml"});
  plain.run({"--gtest_output=xml:two/r.xml"});
  const Trx trx = merge({"one"});
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre("Math.Fails"));
  EXPECT_THAT(trx.names_with("NotExecuted"), ElementsAre("Math.Skips", "Math.DISABLED_Waits"));
  EXPECT_THAT(trx.at("Math.Fails").stack, HasSubstr("basic.cpp:line "));
  EXPECT_THAT(trx.at("Math.Fails").message, HasSubstr("second"));
  EXPECT_EQ(trx.at("Math.Adds").properties.at("Ticket"), "T-1");
  EXPECT_EQ(merge({"one", "two"}).definitions, 2 * trx.results.size());

  plain.run({"--gtest_list_tests", "--gtest_output=xml:list.xml"});
  EXPECT_THAT(proctor({"merge", "list.xml", "-o", "l.trx"}).err, HasSubstr("holds no results"));
}

TEST_F(OtherTools, MtpFormatsCountOnceAndItsCrashIsAFailure) {
  const char* const samples = std::getenv("PROCTOR_SAMPLE_DIR");
  if (samples == nullptr) GTEST_SKIP() << "PROCTOR_SAMPLE_DIR is not set";
  const auto folder = std::filesystem::absolute(samples) / "mtp";
  for (const char* name : {"run.trx", "run.junit.xml", "run.ctrf.json"}) {
    const Trx trx = merge({folder / name});
    EXPECT_THAT(last_.out, HasSubstr("Failed: 4 total, 2 passed, 1 failed, 1 skipped"));
    EXPECT_THAT(trx.at("Demo.Suite.B").message, HasSubstr(R"(got 5 (<a> & "b"))"));
    EXPECT_THAT(trx.at("Demo.Suite.B").stack, HasSubstr("/src/demo/Program.cs:line 68"));
    EXPECT_EQ(trx.at("Demo.Suite.B").err, "some error output\n");
  }
  const Trx all = merge({folder});
  EXPECT_THAT(last_.out, HasSubstr("Incomplete: 6 total, 3 passed, 2 failed, 1 skipped"));
  EXPECT_THAT(all.at("Demo.Tests.Incomplete run").message, HasSubstr("crashed"));
}

TEST_F(OtherTools, NestedSuitesAndSurefireAttemptsAreRead) {
  write("r.xml", R"(<testsuites><testsuite name="A"><testsuite name="B">
      <testcase name="deep" time="1,234.5"><failure message="why">how</failure></testcase>
      </testsuite><testcase name="lucky" time="0,25"><flakyFailure message="once"/></testcase>
      </testsuite></testsuites>)");
  EXPECT_EQ(merge({"r.xml"}).at("A.B.deep").message, "why\nhow");
  EXPECT_THAT(last_.out, HasSubstr("2 total, 1 passed, 1 failed, 0 skipped, 1 flaky"));
  EXPECT_THAT(read("out/all.trx"), HasSubstr("00:20:34.5000000"));
  EXPECT_THAT(read("out/all.trx"), HasSubstr("00:00:00.2500000"));
}

TEST_F(OtherTools, NoSignOfFailureIsLost) {
  const auto trx = [](std::string_view result, std::string_view summary) {
    return "<TestRun><Results><UnitTestResult testName='T' " + std::string{result} +
           "</UnitTestResult></Results>" + std::string{summary} + "</TestRun>";
  };
  const std::string_view completed = "<ResultSummary outcome='Completed'/>";
  const std::string_view passed = R"({"name":"T","status":"passed"})";
  const std::pair<std::string, std::string_view> rows[] = {
      {junit("<testcase name='T' status='failed'/>"), "Failed"},
      {junit("<testcase name='T'><skipped/><failure/></testcase>"), "Failed"},
      {junit("<testcase name='T'/><error message='in set-up'/>"), "Failed"},
      {junit("<testcase name='T'><x:failure xmlns:x='urn:x'/></testcase>"), "Failed"},
      {junit("<group><testcase name='T'><error/></testcase></group>"), "Failed"},
      {junit("<properties><property name='exit-code' value='7'/></properties>"), "Incomplete"},
      {"<testsuite errors='1'><testcase name='T'/></testsuite>", "Failed"},
      {trx(">", completed), "Failed"},
      {trx("outcome='Timeout'>", completed), "Failed"},
      {trx("outcome='InProgress'>", completed), "Incomplete"},
      {trx("outcome='Passed'>", ""), "Incomplete"},
      {trx("outcome='Passed'>", "<ResultSummary outcome='Failed'/>"), "Failed"},
      {trx("outcome='Passed'>", "<ResultSummary outcome='Aborted'/>"), "Incomplete"},
      {trx("outcome='Passed'>",
           "<ResultSummary outcome='Completed'><Counters total='2'/></ResultSummary>"),
       "Incomplete"},
      {trx("outcome='Passed'><InnerResults><UnitTestResult testName='T(1)' outcome='Failed'/>"
           "</InnerResults>",
           completed),
       "Failed"},
      {ctrf(R"({"name":"T","status":"other"})"), "Failed"},
      {ctrf(passed, R"(,"summary":{"failed":1})"), "Failed"},
      {ctrf(passed, R"(,"summary":{"tests":2})"), "Incomplete"},
      {ctrf(passed, R"(,"environment":{"extra":{"exitCode":3}})"), "Incomplete"}};
  for (const auto& [report, verdict] : rows) {
    write("report", report);
    EXPECT_EQ(merge({"report"}).names_with("Failed").size(), 1U) << report;
    EXPECT_THAT(last_.out, HasSubstr("\n" + std::string{verdict} + ": ")) << report;
  }
}

}  // namespace
}  // namespace cli
