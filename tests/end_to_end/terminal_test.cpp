// What the console says of results and of the run.

#include <gmock/gmock.h>

#include "support/command.hpp"

namespace {

using support::Arguments;
using support::Command;
using support::Program;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

support::Finished run_suite(const Command& program, const std::string& suite,
                            Arguments options = {}) {
  options.insert(options.end(), {"--dialect=platform", "--gtest_filter=" + suite});
  return program.run(options);
}

std::string console_of(const std::string& suite, const Arguments& options = {}) {
  return run_suite(Program{"console"}, suite, options).out;
}

TEST(Terminal, ShowsFailuresAndSkipsThenASummary) {
  const auto run = run_suite(Program{"console"}, "Mixed.*-*DISABLED*");
  EXPECT_EQ(run.exit_code, 2);
  EXPECT_EQ(run.err, "");
  EXPECT_THAT(run.out, testing::MatchesRegex(R"(Proctor [0-9.]+ \(UTC [-0-9]+\)
failed Mixed.Fails \([0-9ms ]+\)
  src/stack.cpp:12
    Failed
    wanted <4>
  Standard output
    stdout of Fails
  Error output
    stderr of Fails
  Run it again: [^ ]*/console --filter-uid Mixed.Fails

skipped Mixed.Skips \([0-9ms ]+\)
  no GPU
  Standard output
    stdout of Skips
  Error output
    stderr of Skips

Test run summary: Failed! - [^ ]*/console \([a-z]+[0-9]+\|[a-z]+64\)
  total: 3
  failed: 1
  succeeded: 1
  skipped: 1
  duration: [0-9ms ]+
)"));
}

TEST(Terminal, FindsASourceThatIsRelativeToTheBuildDirectory) {
  const Program program{"console"};
  const auto source = program.scratch().write("src/stack.cpp", "");
  EXPECT_THAT(run_suite(program, "Mixed.Fails").out, HasSubstr("\n  src/stack.cpp:12\n"));
  EXPECT_THAT(run_suite(Command{program.path()}, "Mixed.Fails").out,
              HasSubstr("\n  " + source.string() + ":12\n"));
}

TEST(Terminal, ShowsTheResultsAndStreamsThatAreAskedFor) {
  EXPECT_THAT(console_of("Mixed.*", {"--output", "Detailed"}),
              AllOf(HasSubstr("passed Mixed.Passes"), HasSubstr("stdout of Passes")));
  EXPECT_THAT(console_of("Mixed.*", {"--show-stdout", "Failed", "--show-stderr", "None"}),
              AllOf(HasSubstr("stdout of Fails"), Not(ContainsRegex("of Skips|stderr of"))));
  EXPECT_THAT(console_of("Mixed.*", {"--show-stdout", "None"}),
              AllOf(HasSubstr("stderr of Skips"), Not(HasSubstr("stdout of"))));
  EXPECT_THAT(console_of("Survivor.*", {"--show-stderr", "None"}), HasSubstr("runtime error"));
}

TEST(Terminal, ListsFailedFlakyAndSlowTests) {
  EXPECT_THAT(console_of("Mixed.Fails:Loud.*"),
              HasSubstr("Failures:\n  Mixed.Fails\n  Loud.Fails\n"));
  EXPECT_THAT(console_of("Flaky.*", {"--gtest_repeat=3"}),
              HasSubstr("Flaky tests:\n  Flaky.FailsTheSecondTime (failed 1 of 3 times)\n"));
  EXPECT_THAT(console_of("Flaky.*", {"--gtest_repeat=3", "--show-flaky-tests=off"}),
              Not(HasSubstr("Flaky tests")));
  EXPECT_THAT(console_of("Mixed.*", {"--show-slowest-tests=1"}),
              ContainsRegex("\nSlowest tests:\n  [0-9ms ]+ Mixed.(Passes|Fails)\n$"));
}

TEST(Terminal, SaysHowMuchOfADeadRunIsMissing) {
  EXPECT_THAT(console_of("Dying.*"), AllOf(HasSubstr("incomplete: 2 tests did not run.\n"),
                                           HasSubstr("  not run: 2\n"), HasSubstr("Defined at")));
  EXPECT_THAT(console_of("Dying.Second"), HasSubstr("incomplete: it ended in its last test"));
}

TEST(Terminal, SaysWhenAReportReplacedAnEarlierOne) {
  const Program program{"console"};
  const Arguments options{"--report-trx", "--report-trx-filename=a.trx"};
  const std::string line = "    - " + (program.scratch() / "TestResults/a.trx").string();
  EXPECT_THAT(run_suite(program, "Mixed.Passes", options).out, HasSubstr(line + "\n"));
  EXPECT_THAT(run_suite(program, "Mixed.Passes", options).out,
              HasSubstr(line + " (overwritten)\n"));
}

/// Gives the first printed command to a shell.
std::string run_again(const std::string& console, const Command& shell = Command{"bash"}) {
  const std::string label = "Run it again: ";
  const std::string rest = console.substr(console.find(label) + label.size());
  return shell.run({"-c", rest.substr(0, rest.find('\n'))}).out;
}

TEST(RerunCommand, RunsJustThatTestWithTheProgramsOwnArguments) {
  const auto first = Program{"console"}.run({"--output=Normal", "--gtest_filter=Arg*:Mixed.Passes",
                                             "--gtest_repeat=2", "--", "it's", "$a b"});
  EXPECT_THAT(run_again(first.out), AllOf(HasSubstr("failed Arguments.AreShown"),
                                          HasSubstr("<it's><$a b>"), HasSubstr("total: 1\n")));
}

TEST(RerunCommand, SurvivesAnyName) {
  for (const char* name : {"a b'c\"$(d)*", "e\n::error::f\x1b[2J", "##[error]g", "h\\\" "}) {
    const auto first = run_suite(Program{"console"}.env("ODD_NAME", name), "Odd.*:Mixed.Passes");
    EXPECT_THAT(first.out, Not(ContainsRegex("\x1b|\n *::|##\\["))) << name;
    EXPECT_THAT(run_again(first.out, Command{"bash"}.env("ODD_NAME", name)),
                AllOf(HasSubstr("failed Odd."), HasSubstr("total: 1\n")))
        << first;
  }
}

TEST(Terminal, KeepsOutputAsText) {
  EXPECT_THAT(console_of("Loud.*"),
              HasSubstr("  Standard output\n    \\::error::a\n     ##\\[error]b "
                        "##vso\\[task.complete]c\n    red\n"));
  EXPECT_THAT(console_of("Loud.*", {"--ansi=on", "--progress=off"}),
              AllOf(HasSubstr("\x1b[31mred\x1b[m\n"), Not(ContainsRegex("\x1b\\[2J|title|\r"))));
}

TEST(Terminal, IsBriefForACodingAgent) {
  for (const auto& [name, value] : {std::pair{"CLAUDECODE", "1"}, {"OR_APP_NAME", "Aider"}}) {
    const auto run = run_suite(Program{"console"}.env(name, value).env("CI", "true"), "Mixed.*");
    EXPECT_THAT(run.out,
                AllOf(HasSubstr("stdout of Fails"), Not(ContainsRegex("UTC|of Skips|\x1b"))));
  }
}

TEST(Terminal, RepeatsWarningsForAzurePipelines) {
  Program program{"console"};
  program.env("TF_BUILD", "True");
  const auto issue = HasSubstr("\n##vso[task.logissue type=warning]No crash dump");
  EXPECT_THAT(run_suite(program, "Dying.*", {"--crashdump"}).err, issue);
  program.env("TESTINGPLATFORM_AZDO_OUTPUT", "off");
  EXPECT_THAT(run_suite(program, "Dying.*", {"--crashdump"}).err, Not(issue));
}

TEST(Terminal, EndsAnEndlessRunWhenItsReaderLeaves) {
  const Program program{"console"};
  const auto run = Command{"bash"}.run({"-c", R"("$0" "$@" | head -n 1; exit "${PIPESTATUS[0]}")",
                                        program.path(), "--report-trx",
                                        "--gtest_filter=Mixed.Fails", "--gtest_repeat=-1"});
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_EQ(run.err, "");
  EXPECT_THAT(support::read_file(support::only_file_in(program.scratch() / "TestResults", ".trx")),
              HasSubstr("its console was closed"));
}

}  // namespace
