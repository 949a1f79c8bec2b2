#include <sys/stat.h>

#include "settings/values.hpp"
#include "settings_fixture.hpp"

namespace proctor {
namespace {

using namespace std::chrono_literals;
using CommandLine = SettingsTest;

TEST_F(CommandLine, ReadsEverySpelling) {
  for (const Words& words : std::vector<Words>{{"--timeout", "90s"},
                                               {"--timeout=90s"},
                                               {"--timeout:90s"},
                                               {"-timeout", "90s"},
                                               {"--TimeOut", "1.5 Minutes"},
                                               {"--proctor-timeout=90s"},
                                               {"--PROCTOR-timeout", " 90s "},
                                               {"--timeout", "'90s'"},
                                               {"--timeout=\"90s\""}}) {
    const LoadedSettings loaded = load(words);
    EXPECT_EQ(loaded.settings.duration(options::timeout), 90s) << words[0];
    EXPECT_EQ(loaded.settings.dialect(), Dialect::platform);
    EXPECT_EQ(loaded.test_arguments, Words{});
  }
}

TEST_F(CommandLine, GivesValuesTheirStandardSpelling) {
  EXPECT_EQ(text(options::output, {"--output", "DETAILED"}), "Detailed");
  EXPECT_EQ(text(options::ansi, {"--ansi", "Disable"}), "off");
  EXPECT_EQ(text(options::ansi, {"--ansi", "AUTO"}), "auto");
  EXPECT_EQ(text(options::list_tests, {"--list-tests", "--no-banner"}), "text");
  EXPECT_EQ(text(options::results_directory, {"--results-directory", "./a/b/"}), root / "a/b");
  EXPECT_TRUE(settings().boolean(options::show_flaky_tests));
  EXPECT_FALSE(settings().has(options::show_flaky_tests));
}

TEST_F(CommandLine, KeepsValuesThatLookLikeSyntax) {
  for (const std::string value :
       {"[a,b]", "{}", "%%", "++", "--", "-x", "a=b:c", "--timeout", "@x"}) {
    EXPECT_EQ(text(options::configuration, {"--configuration=" + value, "--in-process"}), value);
  }
  EXPECT_EQ(text(options::configuration, {"--configuration", R"("a\"b\\c\d")"}), R"(a"b\c\d)");
}

TEST_F(CommandLine, JoinsListsAndEndsThemAtAFrameworkFlag) {
  const LoadedSettings loaded = load(
      {"--filter-uid=A.a", "A.b", "--gtest_shuffle", "--filter-uid", "A.c", "--debug", "--debug"});
  EXPECT_EQ(loaded.settings.texts(options::filter_uid), (Words{"A.a", "A.b", "A.c"}));
  EXPECT_EQ(loaded.test_arguments, Words{"--gtest_shuffle"});
  EXPECT_TRUE(was_typed(loaded.settings, options::debug));
}

TEST_F(CommandLine, NamesEachMistake) {
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"--reprot-trx"}, "unknown option '--reprot-trx'; did you mean --report-trx?"},
      {{"--report_trx"}, "unknown option '--report_trx'; did you mean --report-trx?"},
      {{"--proctor-timout=1s"},
       "unknown option '--proctor-timout'; did you mean --proctor-timeout?"},
      {{"--debug", "--results"}, "unknown option '--results'; did you mean --results-directory?"},
      {{"--debug", "--port=1"}, "unknown option '--port'; arguments for the tests go after --"},
      {{"--debug", "a\nb"}, "unexpected argument 'a\\x0ab'; arguments for the tests go after --"},
      {{"--hangdump"}, "'--hangdump' is an MTP option that no extension of this program provides"},
      {{"--debug", "--filter", "x"},
       "'--filter' applies only to .NET; use --filter-uid or --treenode-filter"},
      {{"--debug=1"}, "--debug: takes no value, but got '1'"},
      {{"--profile", "--debug"},
       "--profile: needs a value (write --profile=VALUE if it starts with a dash)"},
      {{"--profile="}, "--profile: the value is empty"},
      {{"--timeout=1s", "--timeout=2s"}, "--timeout: takes one value, but got '1s' and '2s'"},
      {{"--timeout=10"},
       "--timeout: '10' is not a time with a unit (ms, s, m, h or d), such as 90s"},
      {{"--timeout=0s"}, "--timeout: '0s' is not from 1ms to 4294967294ms"},
      {{"--timeout=50d"}, "--timeout: '50d' is not from 1ms to 4294967294ms"},
      {{"--output=detaled"},
       "--output: 'detaled' is not one of Normal, Detailed; did you mean Detailed?"},
      {{"--maximum-failed-tests=0"},
       "--maximum-failed-tests: '0' is not a whole number from 1 to 2147483647"},
      {{"--treenode-filter=/(a"}, "--treenode-filter: expected ')' at position 4 of '/(a'"},
      {{"--filter-uid=a", "--treenode-filter=/**"},
       "--treenode-filter: cannot be combined with --filter-uid"},
      {{"--list-tests", "--report-trx"}, "--report-trx: cannot be combined with --list-tests"},
      {{"--report-trx-filename=a.trx"}, "--report-trx-filename: needs --report-trx"},
      {{"--report-trx-filename=a.xml"}, "--report-trx-filename: 'a.xml' must end in .trx"},
      {{"--report-trx-filename=../a.trx"},
       "--report-trx-filename: '../a.trx' must not leave the results directory by '..'; give an "
       "absolute path"},
      {{"--exit-on-process-exit=2147483647"},
       "--exit-on-process-exit: no running process has the id 2147483647"},
      {{"--gtest_list_tests", "--filter-uid=a"},
       "--filter-uid: does not apply to the framework's own listing; use --list-tests text in its "
       "place"},
      {{"--gtest_shufle"},
       "unknown GoogleTest flag '--gtest_shufle'; did you mean --gtest_shuffle?"},
  };
  for (const auto& [words, message] : mistakes) EXPECT_EQ(error(words), message);
}

TEST_F(CommandLine, LeavesAProgramsOwnArgumentsAlone) {
  write("data", "--port 1 \"open");
  ASSERT_EQ(::mkfifo("pipe", 0600), 0);
  const Words words{"--level", "-1", "-",        "",          "@bob",       "@data",
                    "@pipe",   "@",  "--filter", "--outputs", "--profiler", "--timeout_ms=5",
                    "file",    "--", "--debug",  "--coverage"};
  const LoadedSettings loaded = load(words);
  EXPECT_EQ(loaded.test_arguments, words);
  EXPECT_EQ(loaded.settings.dialect(), Dialect::framework);
}

TEST_F(CommandLine, DropsItsOwnSeparator) {
  EXPECT_EQ(load({"--debug", "--", "--debug", "--", "@x"}).test_arguments,
            (Words{"--debug", "--", "@x"}));
  EXPECT_EQ(load({"--dialect", "framework", "mine", "@bob", "--", "x"}).test_arguments,
            (Words{"mine", "@bob", "x"}));
}

TEST_F(CommandLine, TakesOnlyPrefixedOptionsWhenAskedTo) {
  framework.prefix_only = true;
  const LoadedSettings loaded =
      load({"--timeout", "5", "--proctor-timeout", "1s", "--report_trx", "@a.rsp", "--", "x"});
  EXPECT_EQ(loaded.settings.duration(options::timeout), 1s);
  EXPECT_EQ(loaded.test_arguments, (Words{"--timeout", "5", "--report_trx", "@a.rsp", "--", "x"}));
  EXPECT_NE(help_text(invocation()).find("--proctor-timeout TIME"), std::string::npos);
}

TEST_F(CommandLine, PassesHelpOnInAnySpellingDespiteABrokenConfig) {
  write("testconfig.json", "{");
  for (const char* spelling : {"--help", "-?", "-HELP", "--proctor-help"}) {
    const LoadedSettings loaded = load({spelling});
    EXPECT_TRUE(loaded.settings.has(options::help));
    EXPECT_EQ(loaded.test_arguments, Words{"--help"});
    EXPECT_EQ(loaded.request.kind, Request::Kind::describe);
    EXPECT_EQ(loaded.settings.dialect(), Dialect::framework);
  }
}

TEST_F(CommandLine, HelpIsGroupedAndShowsDefaults) {
  const std::string help = help_text(invocation());
  EXPECT_NE(help.find("Extension sample:\n  --report-trx "), std::string::npos) << help;
  EXPECT_NE(help.find("Default: {asm}_{tfm}_{arch}.trx."), std::string::npos);
  EXPECT_EQ(help.find("--no-banner"), std::string::npos);
  EXPECT_NE(help.find(".\n\nConsole:\n"), std::string::npos);
  EXPECT_EQ(help.find("\n\n\n"), std::string::npos);
}

TEST_F(CommandLine, NamesBothOwnersOfADuplicateOption) {
  Extension twin = sample_extension;
  twin.name = "twin";
  extensions.push_back(&twin);
  EXPECT_EQ(error(),
            "--report-trx is declared by both the extension sample and the extension twin");
}

TEST_F(CommandLine, ExpandsResponseFiles) {
  write("outer",
        "\xef\xbb\xbf# a comment\r\n\r\n--configuration \"a b\"c\r\n @inner\t--gtest_brief");
  write("inner", "--filter-uid A.a @uids");
  write("uids", "A.b\nA.c\n");
  const LoadedSettings loaded = load({"@outer", "--filter-uid", "@uids"});
  EXPECT_EQ(loaded.settings.text(options::configuration), "a bc");
  EXPECT_EQ(loaded.settings.texts(options::filter_uid), (Words{"A.a", "A.b", "A.c", "A.b", "A.c"}));
  EXPECT_EQ(loaded.test_arguments, Words{"--gtest_brief"});

  write("flags", "# An old Mac ends lines like this.\r--gtest_filter=A.*");
  EXPECT_EQ(load({"@flags"}).test_arguments, Words{"--gtest_filter=A.*"});
}

TEST_F(CommandLine, AFrameworksFlagInAResponseFileLosesItsSingleQuotes) {
  write("flags", "--gtest_filter='A.*' --gtest_output=' --own='a'");
  EXPECT_EQ(load({"@flags"}).test_arguments,
            (Words{"--gtest_filter=A.*", "--gtest_output='", "--own='a'"}));
}

TEST_F(CommandLine, RefusesBadResponseFiles) {
  write("loop", "--debug\n@./loop");
  write("open", "--configuration \"a\n--debug");
  write("wide", std::string_view{"\xff\xfe-\0", 4});
  for (int level = 0; level < 40; ++level) {
    const std::string next = " @bomb" + std::to_string(level + 1);
    write("bomb" + std::to_string(level), next + next);
  }
  write("bomb40", "--debug");
  EXPECT_EQ(error({"@loop"}), "loop:2: ./loop includes itself");
  EXPECT_EQ(error({"@open"}), "open:1: a quote is not closed on its line");
  EXPECT_EQ(error({"@wide"}), "cannot read wide: it is UTF-16; save it as UTF-8");
  EXPECT_TRUE(error({"@bomb0"}).ends_with("more than 1000 files"));
  EXPECT_EQ(error({"@gone.rsp"}), "cannot read gone.rsp: No such file or directory");
  EXPECT_EQ(error({"@gone", "--debug"}), "cannot read gone: No such file or directory");
  EXPECT_EQ(error({"--debug", "@/dev/zero"}), "cannot read /dev/zero: it is larger than 64 MiB");
}

TEST_F(CommandLine, OptionVariablesBeatIt) {
  set("TESTINGPLATFORM_EXITCODE_IGNORE", "8");
  set("TESTINGPLATFORM_DIAGNOSTIC", "0");
  set("TESTINGPLATFORM_DIAGNOSTIC_OUTPUT_FILEPREFIX", "old");
  set("DOTNET_NOLOGO", "true");
  const Settings loaded = settings({"--ignore-exit-code=2", "--diagnostic"});
  EXPECT_EQ(loaded.text(options::ignore_exit_code), "8");
  EXPECT_FALSE(loaded.boolean(options::diagnostic));
  EXPECT_TRUE(loaded.boolean(options::no_banner));

  set("TESTINGPLATFORM_DIAGNOSTIC", "1");
  EXPECT_EQ(text(options::diagnostic_file_prefix), "old");
  EXPECT_EQ(settings().dialect(), Dialect::framework);
  EXPECT_EQ(warnings(), Words{"TESTINGPLATFORM_DIAGNOSTIC_OUTPUT_FILEPREFIX is deprecated; use "
                              "TESTINGPLATFORM_DIAGNOSTIC_FILE_PREFIX"});
}

TEST(Durations, HaveAUnitAndRoundUp) {
  EXPECT_EQ(parse_duration("1.1s"), 1100ms);
  EXPECT_EQ(parse_duration("0.1ms"), 1ms);
  EXPECT_EQ(parse_duration("2 HOURS"), 2h);
  EXPECT_EQ(parse_duration("1d"), 24h);
  for (const char* wrong : {"", "5", "s", ".5s", "1.s", "-1s", "1e3s", "1,5s", "infs", "1m30s"}) {
    EXPECT_EQ(parse_duration(wrong), std::nullopt) << wrong;
  }
}

}  // namespace
}  // namespace proctor
