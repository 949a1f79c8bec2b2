// The file of --gtest_output, and the properties that reach it and the TRX.

#include <gmock/gmock.h>

#include <csignal>
#include <pugixml.hpp>
#include <sstream>

#include "support/command.hpp"
#include "support/crowd.hpp"
#include "support/trx.hpp"

namespace gtest_output {
namespace {

using support::Finished;
using support::Program;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

pugi::xml_document load(const std::filesystem::path& file) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_file(file.c_str())) << file;
  return document;
}

std::string ask(const pugi::xml_document& document, const char* query) {
  return pugi::xpath_query{query}.evaluate_string(document);
}

std::string without_times(const std::filesystem::path& file) {
  const pugi::xml_document document = load(file);
  for (const pugi::xpath_node& time : document.select_nodes("//@time | //@timestamp")) {
    time.attribute().set_value("");
  }
  std::ostringstream text;
  document.print(text);
  return text.str();
}

/// Prints `expression`, in which `run` is the parsed file.
std::string ask_python(const std::filesystem::path& file, const std::string& expression) {
  const Finished python = support::Command{"python3"}.run(
      {"-c", "import json, sys; run = json.load(open(sys.argv[1])); print(" + expression + ")",
       file});
  return python.out + python.err;
}

Program dying_by(const char* death) {
  Program program{"habits"};
  program.env("DIE_BY", death).env("GTEST_FILTER", "Properties.*");
  return program;
}

TEST(GtestOutput, IsGoogleTestsOwnAfterAFinishedRun) {
  const std::string filter = "--gtest_filter=Usual*:Properties.*:Habit.ChangesDirectory";
  const Finished plain = Program{"habits_plain"}.run({filter, "--gtest_output=xml"});
  const std::string expected = without_times(*plain.scratch / "test_detail.xml");
  ASSERT_THAT(expected, HasSubstr("ChangesDirectory"));

  for (const char* dialect : {"--dialect=framework", "--dialect=platform"}) {
    const Program program{"habits"};
    program.run({dialect, filter, "--gtest_output=xml"});
    EXPECT_EQ(without_times(program.scratch() / "test_detail.xml"), expected);
    program.run({dialect, filter, "--gtest_output=xml:all/"});
    EXPECT_EQ(without_times(support::only_file_in(program.scratch() / "all", ".xml")), expected);
    for (const auto& [name, value] :
         {std::pair{"XML_OUTPUT_FILE", "new/a.xml"}, std::pair{"GTEST_OUTPUT", "xml:new/a.xml"}}) {
      const Finished run = Program{"habits"}.env(name, value).run({dialect, filter});
      EXPECT_EQ(without_times(*run.scratch / "new/a.xml"), expected);
    }
  }
}

TEST(GtestOutput, ADirectoryGainsOneFileForEachRunWhetherItFinishesOrNot) {
  for (const char* death : {"", "kill"}) {
    const Program program = dying_by(death);
    program.run({"--gtest_output=xml:all/"});
    program.run({"--gtest_output=xml:all/"});
    const auto files = support::files_in(program.scratch() / "all");
    ASSERT_THAT(files, ElementsAre(program.scratch() / "all/habits.xml",
                                   program.scratch() / "all/habits_1.xml"));
    for (const auto& file : files) EXPECT_EQ(ask(load(file), "//testcase/@name"), "First");
  }
}

TEST(GtestOutput, HoldsAFailureOutsideAnyTest) {
  for (const char* place : {"environment", "suite", "mock"}) {
    const Finished run = dying_by("").env("FAIL_IN", place).run({"--gtest_output=xml"});
    EXPECT_EQ(run.exit_code, 1) << run;
    const pugi::xml_document xml = load(*run.scratch / "test_detail.xml");
    EXPECT_EQ(ask(xml, "concat(count(//testcase[failure]), /*/@machine | /*/properties/*/@value)"),
              "1small")
        << place;
    EXPECT_EQ(ask(xml, "count(//testcase[@classname='Properties'][@file])"), "3") << place;
  }
}

TEST(GtestOutput, IsFailedAfterAKillDuringProcessExit) {
  for (const char* mode : {"--dialect=framework", "--in-process"}) {
    Program program = support::crowd("S.A=hang_at_exit");
    program.scratch().write("real.xml", "");
    std::filesystem::create_symlink("real.xml", program.scratch() / "link.xml");
    for (const std::string name : {"a.xml", "link.xml"}) {
      std::filesystem::remove(program.scratch() / "log");
      auto running = program.start({mode, "--gtest_output=xml:" + name});
      support::wait_until("the exit", [&] { return !logged(running.scratch(), "hang").empty(); });
      running.send_to_group(SIGKILL);
      running.wait();
      EXPECT_EQ(ask(load(program.scratch() / name), "//testcase[failure]/@name"), "Incomplete run");
    }
    // The next runs replace what these left, and leave nothing aside.
    program.env("SCRIPT", "S.B=");
    for (const std::string name : {"a.xml", "link.xml"}) {
      program.run({mode, "--gtest_output=xml:" + name});
      EXPECT_EQ(ask(load(program.scratch() / name), "//testcase[not(failure)]/@name"), "B");
    }
    EXPECT_TRUE(is_symlink(program.scratch() / "link.xml"));
    for (const auto& file : support::files_in(program.scratch().path())) {
      EXPECT_NE(file.extension(), ".held");
    }
  }
}

TEST(GtestOutput, IsThereForMainToReadAndIsFailedAfterIt) {
  const Finished run =
      Program{"own_main"}
          .env("READ_BACK", "a.xml")
          .run({"--gtest_filter=Own.SeesItsFlag", "--port=80", "--gtest_output=xml:a.xml"});
  EXPECT_EQ(run.exit_code, 0) << run;
  const std::string report = support::read_file(*run.scratch / "a.xml");
  EXPECT_THAT(report, HasSubstr("SeesItsFlag"));
  EXPECT_THAT(run.out, HasSubstr("main reads " + report));
  EXPECT_THAT(run.out, testing::ContainsRegex("a destructor reads .*Incomplete run"));
}

using AfterADeath = testing::TestWithParam<const char*>;

TEST_P(AfterADeath, XmlHasTheResultsAndPropertiesSoFar) {
  for (const char* dialect : {"--dialect=framework", "--dialect=platform"}) {
    const Finished run =
        dying_by(GetParam()).env("XML_OUTPUT_FILE", "a.xml").env("ODD_KEY", "1").run({dialect});
    EXPECT_NE(run.exit_code, 0);
    const pugi::xml_document xml = load(*run.scratch / "a.xml");
    EXPECT_EQ(ask(xml, "concat(/*/@tests, /*/@failures, /*/@machine)"), "21small");
    EXPECT_EQ(ask(xml, "//testsuite[@name='Properties']/@database"), "empty");
    EXPECT_EQ(ask(xml, "//testsuite/properties/*[@name='not a name']/@value"), "<>");
    EXPECT_EQ(ask(xml, "//*[@name='First'][not(failure)]//property/@value"), "only");
    EXPECT_THAT(ask(xml, "//*[@name='Second']/failure"), HasSubstr("in Properties.Second"));
    EXPECT_EQ(ask(xml, "count(//*[@name='Second']//property)"), "2");
    EXPECT_EQ(ask(xml, "//*[@name='Second']//property[@name='step']/@value"), "two");
  }
}

TEST_P(AfterADeath, JsonHasThemToo) {
  const Finished run =
      dying_by(GetParam())
          .env("GTEST_FILTER", "Properties.Second")
          .run({"--gtest_output=json", "--gtest_shuffle", "--gtest_random_seed=9"});
  EXPECT_EQ(ask_python(*run.scratch / "test_detail.json",
                       "run['failures'], run['random_seed'] + 1, run['machine'],"
                       "(suite := run['testsuites'][0])['database'],"
                       "(test := suite['testsuite'][0])['step'], 'early' in str(test['failures'])"),
            "1 10 small empty two True\n");
}

TEST_P(AfterADeath, TheTrxHasTheTestsProperties) {
  const support::Trx trx{dying_by(GetParam()).run({"--report-trx"})};
  EXPECT_THAT(trx.at("Properties.Second").properties,
              ElementsAre(Pair("kept", "yes"), Pair("step", "two")));
}

INSTANTIATE_TEST_SUITE_P(GtestOutput, AfterADeath, testing::Values("exit", "quick_exit", "kill"),
                         [](const auto& row) { return row.param; });

}  // namespace
}  // namespace gtest_output
