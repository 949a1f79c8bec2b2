#include <sys/stat.h>

#include "settings_fixture.hpp"

namespace proctor {
namespace {

std::string with_options(const std::string& members) {
  return R"({"commandLineOptions": {)" + members + "}}";
}

using Config = SettingsTest;

TEST_F(Config, LayersFilesNearestFirst) {
  write("testconfig.json",
        with_options(R"("timeout": "3s", "configuration": "root", "results-directory": "out")"));
  write("build/testconfig.json", with_options(R"("timeout": "2s", "configuration": "build")"));
  write("build/bin/mytests.testconfig.json", with_options(R"("timeout": "1s")"));
  std::filesystem::current_path("build");
  EXPECT_EQ(text(options::timeout), "1s");
  EXPECT_EQ(text(options::configuration), "build");
  EXPECT_EQ(settings().results_directory(), root / "out");
  EXPECT_EQ(text(options::timeout, {"--config-file", "../testconfig.json"}), "3s");

  set("CommandLineOptions__Timeout", "4s");
  EXPECT_EQ(text(options::timeout), "4s");
  EXPECT_EQ(text(options::timeout, {"--timeout=5s"}), "5s");
}

TEST_F(Config, StopsAtARepositorysRootAndThenTriesTheWorkingDirectory) {
  write("build/.git", "gitdir: elsewhere");
  write("source/.git/HEAD", "");
  write("source/sub/file", "");
  write("testconfig.json", with_options(R"("timeout": "1s")"));
  write("source/testconfig.json", with_options(R"("configuration": "source")"));
  std::filesystem::current_path("source/sub");
  EXPECT_EQ(text(options::timeout), "");
  EXPECT_EQ(text(options::configuration), "source");

  write("build/testconfig.json", "{}");
  EXPECT_EQ(text(options::configuration), "");
}

TEST_F(Config, SkipsFilesThatOthersControl) {
  write("testconfig.json", with_options(R"("timeout": "1s")"));
  std::filesystem::permissions("testconfig.json", std::filesystem::perms{0666});
  ASSERT_EQ(::mkfifo("build/testconfig.json", 0600), 0);
  EXPECT_EQ(text(options::timeout), "");
  EXPECT_EQ(settings().dialect(), Dialect::framework);
  EXPECT_EQ(warnings(),
            (Words{"ROOT/build/testconfig.json: skipped, because it is not a regular file",
                   "ROOT/testconfig.json: skipped, because anyone may write to it (chmod o-w mends "
                   "that)"}));
  EXPECT_EQ(warnings({"--gtest_list_tests"}), Words{});
  EXPECT_EQ(text(options::timeout, {"--config-file=testconfig.json"}), "1s");
}

TEST_F(Config, PicksThePlatformDialectOnlyForABareLaunch) {
  EXPECT_EQ(settings().dialect(), Dialect::framework);
  write("testconfig.json", "{}");
  EXPECT_EQ(settings().dialect(), Dialect::platform);
  EXPECT_EQ(settings({"--gtest_filter=A.b"}).dialect(), Dialect::framework);
  parsed = {"--gtest_shuffle"};
  EXPECT_EQ(settings().dialect(), Dialect::framework);
  parsed.clear();
  set("TEST_TARGET", "//a:b");
  EXPECT_EQ(settings().dialect(), Dialect::framework);
  write("testconfig.json", with_options(R"("dialect": "platform")"));
  EXPECT_EQ(settings().dialect(), Dialect::platform);
}

TEST_F(Config, ReadsEveryWayOfWritingIt) {
  for (
      const char* content : {
          R"({"commandLineOptions": {"filter-uid": ["a,]", "//b"], "report-trx": true}})",
          "\xef\xbb\xbf// a \"note\r\n{\"COMMANDLINEOPTIONS\": {\r\n\"Filter-Uid\": [\"a,]\", "
          "\"//b\", /* , */ ], \"report-trx\": \"on\", // last\r\n},}\r\n",
          R"({"commandLineOptions:filter-uid": ["a,]", "//b"], "commandLineOptions:report-trx": 1})",
      }) {
    write("testconfig.json", content);
    EXPECT_EQ(settings().texts(options::filter_uid), (Words{"a,]", "//b"})) << content;
    EXPECT_TRUE(settings().boolean(sample_report));
  }
}

TEST_F(Config, ReadsAFileWrittenForMtp) {
  write("build/testconfig.json", R"({
    "$schema": "x", "mstest": {"parallelism": {"enabled": true}},
    "platformOptions": {"resultDirectory": "./out", "exitProcessOnUnhandledException": true},
    "environmentVariables": {"A": "x", "a": 1.50, "B": null, "C": true},
    "commandLineOptions": {"ansi": false, "filter-uid": [], "settings": "a.runsettings",
                           "hangdump": true, "report-html": false, "show-slowest-tests": 3.0}})");
  const LoadedSettings loaded = load();
  EXPECT_EQ(loaded.settings.results_directory(), root / "build/out");
  EXPECT_EQ(loaded.settings.text(options::ansi), "off");
  EXPECT_EQ(loaded.settings.integer(options::show_slowest_tests), 3);
  EXPECT_FALSE(loaded.settings.has(options::filter_uid));
  Words variables;
  for (const auto& [name, value] : load({"--gtest_list_tests"}).host_environment) {
    variables.push_back(std::string{name}.append("=").append(value));
  }
  EXPECT_EQ(variables, (Words{"A=x", "a=1.50", "B=", "C=true"}));
  EXPECT_EQ(warnings(), Words{"ROOT/build/testconfig.json: commandLineOptions:hangdump: ignored, "
                              "because no extension of this program provides this MTP option"});
}

TEST_F(Config, NamesEachMistake) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"{\n  \"a\": 1\n  \"b\": 2}",
       ":3:5: not valid JSON: unexpected string literal; expected '}'"},
      {"{,}", ":1:2: not valid JSON: unexpected ','; expected string literal"},
      {std::string{"{}\0x", 4}, ":1:3: not valid JSON: a NUL character; use UTF-8 text"},
      {"[]", ": must hold a JSON object"},
      {std::string(100'000, '['), ": nested more than 64 deep"},
      {with_options(R"("debug": true, "Debug": true)"), ": the key 'Debug' is there twice"},
      {R"({"commandLineOptions": []})", ": commandLineOptions: must be an object"},
      {with_options(R"("timeuot": "1s")"),
       ": commandLineOptions:timeuot: unknown option; did you mean timeout?"},
      {with_options(R"("--debug": true)"),
       ": commandLineOptions:--debug: unknown option; did you mean debug?"},
      {with_options(R"("debug": "yes")"), ": commandLineOptions:debug: 'yes' is not true or false"},
      {with_options(R"("debug": {})"),
       ": commandLineOptions:debug: must be true or false, not an object"},
      {with_options(R"("diagnostic": true)"),
       ": commandLineOptions:diagnostic: can only be given on the command line"},
      {with_options(R"("report-trx-filename": "a.trx")"),
       ": commandLineOptions:report-trx-filename: needs --report-trx"},
      {R"({"environmentVariables": {"A=B": 1}})",
       ": environmentVariables:A=B: a variable's name cannot be empty, or hold '=' or a NUL "
       "character"},
      {R"({"profiles": {"ci": {"commandLineOptions": {"ansi": 2}}}})",
       ": profiles:ci:commandLineOptions:ansi: '2' is not one of auto, on, off"},
  };
  for (const auto& [content, message] : mistakes) {
    write("testconfig.json", content);
    EXPECT_EQ(error(), "ROOT/testconfig.json" + message);
  }
  EXPECT_EQ(error({"--config-file=gone"}), "cannot read ROOT/gone: No such file or directory");
}

TEST_F(Config, WarnsOfKeysThatWereMeantForIt) {
  write("testconfig.json", R"({"commandLineOption": {}, "report-trx": true, "xUnit": {}})");
  EXPECT_EQ(warnings(), (Words{"ROOT/testconfig.json: commandLineOption: unknown key, ignored; did "
                               "you mean commandLineOptions?",
                               "ROOT/testconfig.json: report-trx: ignored; options go inside "
                               "commandLineOptions"}));
}

TEST_F(Config, AProfileBeatsEveryFilesOwnKeys) {
  write("build/testconfig.json", with_options(R"("timeout": "1s", "configuration": "near")"));
  write("testconfig.json", R"({
    "commandLineOptions": {"report-trx": true, "report-trx-filename": "a.trx"},
    "profiles": {"ci": {"commandLineOptions": {"timeout": "2s"}},
                 "quick": {"commandLineOptions": {"report-trx": false}}}})");
  set("PROCTOR_PROFILE", "CI");
  EXPECT_EQ(text(options::timeout), "2s");
  EXPECT_EQ(text(options::configuration), "near");
  EXPECT_EQ(text(options::timeout, {"--profile=quick"}), "1s");
  EXPECT_FALSE(settings({"--profile=quick"}).has(sample_report));
  EXPECT_EQ(error({"--profile=quick", "--report-trx-filename=b.trx"}),
            "--report-trx-filename: needs --report-trx");
  EXPECT_EQ(error({"--profile=quik"}),
            "--profile: there is no profile 'quik' in ROOT/build/testconfig.json, "
            "ROOT/testconfig.json; did you mean quick?");
}

TEST_F(Config, AProfileVariableWithoutAFileIsOnlyAWarning) {
  set("PROCTOR_PROFILE", "ci");
  EXPECT_EQ(
      warnings(),
      Words{"PROCTOR_PROFILE: there is no profile 'ci', because no testconfig.json was found"});
}

TEST_F(Config, GivesWayToTypedOptionsThatConflict) {
  write("testconfig.json", with_options(R"("report-trx": true, "report-trx-filename": "a.trx",
    "minimum-expected-tests": 5, "treenode-filter": "/**", "ansi": "on")"));
  const Settings loaded = settings({"--list-tests", "--filter-uid", "A.b", "--no-ansi"});
  for (const Option* option : {&sample_report, &options::minimum_expected_tests,
                               &options::treenode_filter, &options::ansi}) {
    EXPECT_FALSE(loaded.has(*option)) << option->name;
    EXPECT_TRUE(settings().has(*option));
  }
}

TEST_F(Config, CannotKeepATestThatCTestAsksForFromRunning) {
  for (const auto& [option, value] :
       {std::pair{&options::treenode_filter, "/*/*/B/*"}, std::pair{&options::filter_uid, "B.b"},
        std::pair{&options::list_tests, "text"}}) {
    const std::string name{option->name};
    write("testconfig.json", with_options('"' + name + "\": \"" + value + '"'));
    EXPECT_FALSE(settings({"--gtest_filter=A.a"}).has(*option));
    EXPECT_EQ(warnings({"--gtest_filter=A.a"}),
              Words{"ROOT/testconfig.json: commandLineOptions:" + name +
                    ": ignored, because a flag of the framework selects the tests"});
    EXPECT_TRUE(settings({"--gtest_shuffle"}).has(*option));
    EXPECT_TRUE(settings({"--gtest_filter=A.a", "--dialect=platform"}).has(*option));
    EXPECT_TRUE(
        settings({"--gtest_filter=A.a", "--dialect=framework", "--" + name, value}).has(*option));
  }
  set("GTEST_TOTAL_SHARDS", "2");
  set("GTEST_SHARD_INDEX", "0");
  EXPECT_TRUE(settings({"--gtest_shuffle"}).has(options::list_tests));
}

TEST_F(Config, KeepsAColonInTheNameOfAVariableOrProfile) {
  write("testconfig.json",
        R"({"profiles": {"ci:linux": {"environmentVariables": {"Log:Level": "high"}}}})");
  EXPECT_EQ(load({"--profile=ci:linux"}).host_environment.at(0).key, "Log:Level");
  EXPECT_TRUE(error({"--profile=ci"}).starts_with("--profile: there is no profile 'ci'"));
}

TEST_F(Config, InfoSaysWhyAFileDoesNotApply) {
  write("testconfig.json", "{}");
  EXPECT_EQ(info_text(invocation(), load()).find("Warnings"), std::string::npos);
  std::filesystem::permissions("testconfig.json", std::filesystem::perms{0666});
  EXPECT_NE(without_root(info_text(invocation(), load()))
                .find("\nWarnings:\n  ROOT/testconfig.json: skipped, because anyone may write"),
            std::string::npos);
}

TEST_F(Config, TakesKeysFromTheEnvironment) {
  set("commandLineOptions__filter-uid__10", "A.c");
  set("commandLineOptions__filter-uid__2", "A.b");
  set("COMMANDLINEOPTIONS__REPORT_TRX", "true");
  set("platformOptions__resultDirectory", "out");
  set("environmentVariables__A__B", "1");
  const LoadedSettings loaded = load();
  EXPECT_EQ(loaded.settings.texts(options::filter_uid), (Words{"A.b", "A.c"}));
  EXPECT_TRUE(loaded.settings.boolean(sample_report));
  EXPECT_EQ(loaded.settings.results_directory(), root / "out");
  EXPECT_EQ(loaded.host_environment.at(0).key, "A__B");
  set("commandLineOptions__ansi", "x");
  EXPECT_EQ(error(), "commandLineOptions__ansi: 'x' is not one of auto, on, off");
}

TEST_F(Config, InfoSaysWhereEachSettingCameFrom) {
  write(
      "testconfig.json",
      R"({"commandLineOptions": {"timeout": "1s"}, "environmentVariables": {"TOKEN": "secret"}})");
  const std::string info = without_root(info_text(invocation(), load({"--report-trx"})));
  for (const char* line : {"  sample 1.2.3: Reports.\n", "  --report-trx = on  (command line)\n",
                           "  --timeout = 1s  (ROOT/testconfig.json: commandLineOptions:timeout)\n",
                           "  --no-banner = off  (default)\n", "  TOKEN\n"}) {
    EXPECT_NE(info.find(line), std::string::npos) << line << info;
  }
  EXPECT_EQ(info.find("secret"), std::string::npos);
}

}  // namespace
}  // namespace proctor
