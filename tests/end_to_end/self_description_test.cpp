// --list-tests, --help, --info and --diagnostic.

#include <gmock/gmock.h>

#include "support/command.hpp"

namespace {

using support::Command;
using support::Program;
using support::read_file;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string query(const std::string& json, const std::string& filter) {
  const auto run = Command{"jq"}.input(json).run({"-c", filter});
  return run.out + run.err;
}

TEST(Listing, AsTextHasTheUidsAndACount) {
  const auto run = Program{"console"}.run({"--list-tests", "--gtest_filter=Mixed.P*:Some/*"});
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, testing::StartsWith("  Mixed.Passes\n  Some/Values.Pass/0\n\n"
                                           "Test discovery summary: found 2 test(s) - "));
  EXPECT_EQ(Program{"console"}.run({"--list-tests", "--gtest_filter=None"}).exit_code, 8);
}

TEST(Listing, AsJsonHasLocationsAndTraitsAndNothingElse) {
  const auto run = Program{"console"}.env("ODD_NAME", "\"\n\x1b").run({"--list-tests", "json"});
  EXPECT_EQ(query(run.out, ".schemaVersion"), "1\n");
  EXPECT_EQ(query(run.out, R"([.tests[].location | (.file | endswith("console.cpp")) and
                               .lineStart > 0] | unique)"),
            "[true]\n");
  EXPECT_EQ(query(run.out, ".tests[] | select(.traits) | [.uid, .traits[].key]"),
            "[\"Mixed.DISABLED_Fails\",\"Disabled\"]\n[\"Some/Values.Pass/0\",\"ValueParam\"]\n");
  EXPECT_EQ(query(run.out, R"(.tests[] | select(.type.typeName == "Odd") | .displayName[:2])"),
            "\"\\\"\\n\"\n");
}

TEST(Listing, IsClearOfWhatStaticInitialisersPrint) {
  Program program{"console"};
  program.env("CHATTY_START", "1");
  const auto run = program.run({"--list-tests=json", "--filter-uid=Mixed.Fails"});
  EXPECT_EQ(query(run.out, ".tests[].uid"), "\"Mixed.Fails\"\n");

  const auto to_file =
      program.run({"--list-tests=json", "--filter-uid=Mixed.Fails", "--list-tests-output=list"});
  EXPECT_EQ(to_file.out, "");
  EXPECT_EQ(read_file(program.scratch() / "list"), run.out);
}

TEST(Listing, ThatDiesLeavesNoDocumentThatParses) {
  Program program{"console"};
  const auto list = program.scratch().write("list", "{}");
  const auto run =
      program.env("DYING_START", "1").run({"--list-tests=json", "--list-tests-output=list"});
  EXPECT_EQ(run.exit_code, 7);
  EXPECT_THAT(run.err, AllOf(HasSubstr("SIGKILL"), HasSubstr("The list is incomplete")));
  EXPECT_NE(Command{"jq"}.run({"-n", "input", list}).exit_code, 0);
}

TEST(Listing, ThatCannotBeWrittenFails) {
  const auto run = Command{"sh"}.run(
      {"-c", "\"$0\" --list-tests=json >/dev/full", support::program_path("console")});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.err, HasSubstr("cannot write the list"));

  const auto to_file = Program{"console"}.run({"--list-tests", "--list-tests-output=/dev/full"});
  EXPECT_EQ(to_file.exit_code, 1);
  EXPECT_THAT(to_file.err, HasSubstr("/dev/full: No space left"));
}

TEST(Help, IsGroupedByExtensionWithDefaults) {
  EXPECT_THAT(Program{"console"}.run({"--help"}).out,
              ContainsRegex("\nConsole:\n.*\nExtension crashdump:\n.*--crashdump-type "
                            "Mini\\|Heap\\|Triage\\|Full.*Default: Mini.*\nExtension trx:\n"));
}

TEST(Info, NamesExtensionsAndTheOriginOfEachSetting) {
  Program program{"console"};
  program.scratch().write("console.testconfig.json", R"({"commandLineOptions": {"ansi": "off"}})");
  const auto run =
      program.env("TESTINGPLATFORM_EXITCODE_IGNORE", "8").run({"--info", "--timeout=3s"});
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, AllOf(ContainsRegex("\n  trx [0-9]+\\.[0-9]+\\.[0-9]+: "),
                             HasSubstr("--timeout = 3s  (command line)"),
                             HasSubstr("--output = Normal  (default)"),
                             ContainsRegex("--ansi = off [^\n]*console.testconfig.json"),
                             ContainsRegex("--ignore-exit-code = 8 [^\n]*EXITCODE_IGNORE")));
}

TEST(DiagnosticLog, HasTheEventsButNeitherOutputNorMessages) {
  const auto run = Program{"console"}.run({"--diagnostic", "--filter-uid=Mixed.Fails"});
  const auto log = support::only_file_in(run.results(), ".diag");
  EXPECT_THAT(log.filename().string(), testing::MatchesRegex("console_.*64_[0-9]{15}\\.diag"));
  EXPECT_THAT(run.out, HasSubstr(log.string()));
  EXPECT_THAT(read_file(log), AllOf(HasSubstr(" Proctor TRACE Host 1 started Mixed.Fails\n"),
                                    HasSubstr(" Proctor INFORMATION Exiting with 2\n"),
                                    Not(ContainsRegex("stdout of|wanted"))));
}

TEST(DiagnosticLog, TakesItsLevelFolderAndName) {
  const auto run =
      Program{"console"}.run({"--diagnostic", "--diagnostic-verbosity=Error",
                              "--diagnostic-output-directory=logs", "--diagnostic-file-prefix=mine",
                              "--diagnostic-synchronous-write", "--gtest_filter=Dying.*"});
  const auto log = support::only_file_in(*run.scratch / "logs", ".diag");
  EXPECT_THAT(log.filename().string(), testing::StartsWith("mine_"));
  EXPECT_THAT(read_file(log), AllOf(ContainsRegex("ERROR Process [0-9]+ was killed by SIGKILL"),
                                    Not(ContainsRegex("INFORMATION|DEBUG|TRACE"))));
}

}  // namespace
