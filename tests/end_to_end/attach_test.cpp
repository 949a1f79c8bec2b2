#include <gmock/gmock.h>

#include "support/crowd.hpp"
#include "support/readers.hpp"
#include "support/trx.hpp"

namespace {

using support::jq;
using support::Program;
using support::with_reports;
using support::xpath;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Texts = std::vector<std::string>;

Texts contents_of(const std::filesystem::path& directory, const auto& paths) {
  Texts contents;
  for (const auto& path : paths) contents.push_back(support::read_file(directory / path));
  return contents;
}

/// What the attachments of a test hold, after checking that the readers of all formats find them.
Texts attached_to(const support::Finished& run, const std::string& suite, const std::string& name) {
  const auto results = run.results();
  const std::string uid = suite + "." + name;
  const auto paths = jq(results / "r.json",
                        ".results.tests[] | select(.name == \"" + uid + "\").attachments[]?.path");
  for (const auto& path : paths) EXPECT_THAT(path, testing::StartsWith(results / "attachments/"));
  Texts contents = contents_of(results, paths);
  for (const auto& [reader, case_name] : {std::pair{"mstest r.trx", uid}, {"junit r.xml", name}}) {
    support::run_readers(results, std::string{"parse "} + reader + " > parsed.json");
    const auto found = jq(results / "parsed.json", ".suites[].cases[] | select(.name == \"" +
                                                       case_name + "\").attachments[].path");
    EXPECT_EQ(contents_of(results, found), contents) << reader;
  }
  return contents;
}

support::Finished run_attaching(const std::string& filter, support::Arguments arguments = {}) {
  arguments.push_back("--gtest_filter=" + filter);
  return Program{"attaching"}.run(with_reports(arguments));
}

TEST(Attachments, BelongToTheRunningTestOrElseToTheRun) {
  for (const std::string placement : {"forked", "executed", "in process"}) {
    SCOPED_TRACE(placement);
    const Program program{"attaching"};
    support::Arguments arguments{"--gtest_filter=Fixture.*"};
    if (placement == "in process") arguments.emplace_back("--in-process");
    if (placement == "executed") {
      program.scratch().write("testconfig.json", R"({"environmentVariables": {"ANY": "1"}})");
    }
    const auto run = program.run(with_reports(arguments));
    EXPECT_THAT(attached_to(run, "Fixture", "Fails"), ElementsAre("set-up", "body", "tear-down"));
    EXPECT_THAT(run.out, testing::ContainsRegex("Attached [^\n]*/shot.png\n"));

    const auto results = run.results();
    const Texts of_run{"before", "suite", "after"};
    EXPECT_EQ(contents_of(results, support::Trx{run}.attachments), of_run);
    EXPECT_EQ(contents_of(results, jq(results / "r.json",
                                      ".results.extra.attachments[].extra.relativePath")),
              of_run);
    EXPECT_EQ(contents_of(results, xpath(results / "r.xml",
                                         "/*/*/properties/*[@name='proctor.attachment']/@value")),
              of_run);
  }
}

TEST(Attachments, KeepAnyNameAsFarAsTheyCan) {
  const auto run = run_attaching("Attach.OddNames");
  EXPECT_THAT(attached_to(run, "Attach", "OddNames"),
              ElementsAre("spaces", "script", "markup", "long", "long again", "long bytes"));
  EXPECT_THAT(jq(run.results() / "r.json", ".results.tests[0].attachments[:4][].name"),
              ElementsAre("two words.txt", "日本語.txt", "a____&__..\uFFFD%#.txt",
                          std::string(251, 'n') + ".txt"));
  support::expect_valid_reports(run.results());
}

TEST(Attachments, OfOneNameFromManyThreadsStayApart) {
  const Texts contents = attached_to(run_attaching("Attach.FromThreads"), "Attach", "FromThreads");
  for (const char* label : {"one", "two", "three", "four"}) {
    EXPECT_EQ(std::ranges::count(contents, label), 25) << label;
  }
}

TEST(Attachments, OfOneNameFromManyProcessesStayWithTheirTests) {
  // Tests that meet can end only if they run at the same time.
  const std::pair<const char*, support::Arguments> modes[] = {
      {"meet_with_evidence", {"--parallel=3"}},
      {"evidence", {"--isolation=test"}},
      {"meet_with_evidence", {"--parallel=3", "--isolation=test"}}};
  for (const auto& [action, arguments] : modes) {
    SCOPED_TRACE(testing::PrintToString(arguments));
    const auto run = support::crowd(support::tests_of("S", 6, action)).run(with_reports(arguments));
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_GT(distinct(logged(*run.scratch, "start"), &support::LoggedStep::pid).size(), 1U);
    const auto report = run.results() / "r.json";
    const Texts uids = jq(report, ".results.tests[].name");
    EXPECT_THAT(uids, testing::SizeIs(6));
    EXPECT_EQ(contents_of("", jq(report, ".results.tests[].attachments[].path")), uids);
    EXPECT_THAT(jq(report, ".results.tests[].attachments[].name"), testing::Each("same.txt"));
    const auto in_junit = xpath(run.results() / "r.xml",
                                "//testcase[@name='T4']//*[@name='proctor.attachment']/@value");
    EXPECT_THAT(contents_of(run.results(), in_junit), ElementsAre("S.T4"));
    Texts beside_trx;
    for (const auto& entry : std::filesystem::recursive_directory_iterator{run.results()}) {
      if (entry.is_regular_file() && entry.path().string().find("/In/") != std::string::npos) {
        beside_trx.push_back(support::read_file(entry));
      }
    }
    EXPECT_THAT(beside_trx, testing::UnorderedElementsAreArray(uids));
  }
}

TEST(Attachments, AreWhatTheFileHeldAtTheCall) {
  EXPECT_THAT(attached_to(run_attaching("*.ByEveryKindOfPath"), "Attach", "ByEveryKindOfPath"),
              ElementsAre("before", "before", "before", "attaching\n"));
}

TEST(Attachments, OutliveACrash) {
  EXPECT_THAT(attached_to(run_attaching("*.ThenCrashes"), "Attach", "ThenCrashes"),
              ElementsAre("crash"));
}

TEST(Attachments, ThatCannotBeCopiedAreNamedEverywhere) {
  const auto run = run_attaching("*.WhatCannotBeCopied");
  EXPECT_EQ(run.exit_code, 0) << run;
  const auto names_them = AllOf(
      HasSubstr(
          "missing.txt is not attached to Attach.WhatCannotBeCopied: cannot read it: No such file"),
      HasSubstr("pipe is not attached to Attach.WhatCannotBeCopied: it is not a regular file"));
  EXPECT_THAT(run.err, names_them);
  for (const char* name : {"r.trx", "r.xml", "r.json"}) {
    EXPECT_THAT(support::read_file(run.results() / name),
                AllOf(names_them, HasSubstr("child.txt is not attached")));
  }
}

TEST(Attachments, ThatFindNoPlaceAreNamed) {
  const Program program{"attaching"};
  program.scratch().write("TestResults/attachments", "in the way");
  const auto run = program.run(with_reports({"--gtest_filter=Fixture.*"}));
  EXPECT_THAT(run.err, testing::ContainsRegex(
                           "shot.png is not attached to Fixture.Fails: .*Not a directory"));
}

TEST(Attachments, LieBesideATrxInASubfolder) {
  const auto run = Program{"attaching"}.run(
      {"--gtest_filter=Fixture.*", "--report-trx", "--report-trx-filename=sub/r.trx"});
  const auto folder = run.results() / "sub";
  support::run_readers(folder, "parse mstest r.trx > parsed.json");
  EXPECT_THAT(
      contents_of(folder, jq(folder / "parsed.json", ".suites[].cases[].attachments[].path")),
      Contains("body"));
}

TEST(Attachments, AreNamedFromTheProjectForGitLab) {
  Program program{"attaching"};
  const auto run = program.env("CI_PROJECT_DIR", program.scratch().path())
                       .run(with_reports({"--gtest_filter=Fixture.*"}));
  EXPECT_THAT(xpath(run.results() / "r.xml", "//testcase/system-out"),
              ElementsAre(testing::StartsWith("[[ATTACHMENT|TestResults/attachments/")));
}

}  // namespace
