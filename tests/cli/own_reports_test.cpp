// Proctor's own reports, read back.

#include "cli/merging.hpp"
#include "support/crowd.hpp"
#include "support/readers.hpp"

namespace cli {
namespace {

using OwnReports = Merging;

void expect_same_results(const Trx& copy, const Trx& original) {
  ASSERT_EQ(copy.results.size(), original.results.size());
  for (const support::TrxResult& expected : original.results) {
    const auto fields = [](const support::TrxResult& result) {
      return std::tie(result.test_id, result.outcome, result.message, result.stack, result.out,
                      result.err, result.class_name, result.method, result.properties);
    };
    EXPECT_EQ(fields(copy.at(expected.name)), fields(expected)) << expected.name;
  }
}

TEST_F(OwnReports, EachFormatGivesTheRunsOwnTrx) {
  run("basic", "clean");
  run("dying", "crashed", {"--crashdump"}, "after_evidence");
  for (const std::string folder : {"clean", "crashed"}) {
    const Trx original{path(folder + "/r.trx")};
    for (const char* ending : readable_endings) {
      SCOPED_TRACE(folder + ending);
      const Trx copy = merge({folder + "/r" + ending});
      expect_same_results(copy, original);
      EXPECT_EQ(copy.attachments.size(), original.attachments.size());
      EXPECT_THAT(last_.out, HasSubstr(folder == "clean" ? "Failed: " : ", 1 not run"));
      EXPECT_EQ(copy.notes.find("incomplete") != std::string::npos, folder == "crashed");
    }
  }
  support::expect_valid_trx(path("out/all.trx"));
}

TEST_F(OwnReports, KeepEveryStackOfATimeout) {
  const auto hung =
      support::crowd("A.Hangs=hang_with_company").run(support::with_reports({"--test-timeout=1s"}));
  const support::TrxResult original = Trx{hung}.at("A.Hangs");
  const support::TrxResult copy = merge({hung.results() / "r.xml"}).at("A.Hangs");
  EXPECT_EQ(copy.message, original.message);
  EXPECT_EQ(copy.stack, original.stack);
}

TEST_F(OwnReports, SeveralFormatsOfOneRunCountOnceAndTwoRunsTwice) {
  run("basic", "in/a", {"--gtest_output=xml:" + path("in/a/gtest.xml").string()});
  const std::size_t tests = Trx{path("in/a/r.trx")}.results.size();
  std::filesystem::copy(path("in/a/r.trx"), path("in/copy.trx"));
  EXPECT_EQ(merge({"in", "in/a/r.json"}).results.size(), tests);
  EXPECT_THAT(last_.out, HasSubstr("Merged from 5 reports of 1 run."));
  run("basic", "in/b");
  EXPECT_EQ(merge({"in"}).results.size(), 2 * tests);
}

TEST_F(OwnReports, ConfigurationsStayApartThroughASecondMerge) {
  run("dying", "in/a", {"--configuration", "Debug"});
  run("dying", "in/b", {"--configuration", "Release"});
  for (const std::string ending : readable_endings) {
    ASSERT_EQ(proctor({"merge", "in", "-o", "first" + ending}).exit_code, 0);
    const Trx trx = merge({"first" + ending});
    EXPECT_EQ(trx.results.size(), 6U) << ending;
    EXPECT_EQ(trx.definitions, 6U) << ending;
    EXPECT_THAT(read("out/all.trx"), HasSubstr("dying (Release)"));
  }
}

TEST_F(OwnReports, AMissingShardIsAFailedResult) {
  const auto shard = [](const std::string& index) {
    return ctrf(R"({"name":"T)" + index + R"(","status":"passed"})",
                R"(,"extra":{"proctor":{"run-id":")" + index + R"(","shard":")" + index +
                    R"(/3","executables":[{"executable":"/agent)" + index + R"(/tests"}]}})");
  };
  write("in/1.json", shard("1"));
  write("in/3.json", shard("3"));
  const Trx partial = merge({"in"});
  EXPECT_THAT(partial.at("tests.Missing shards").message, HasSubstr("shard 2/3 of tests"));
  EXPECT_EQ(partial.outcome, "Failed");
  EXPECT_THAT(last_.out, HasSubstr("Incomplete: 3 total, 2 passed, 1 failed"));
  write("in/2.json", shard("2"));
  EXPECT_EQ(merge({"in"}).outcome, "Completed");
  EXPECT_THAT(last_.out, HasSubstr("Passed: 3 total"));
}

TEST_F(OwnReports, RealShardsMergeAsCompleteOnlyIfAllAreThere) {
  // The last of four shards of three tests is empty.
  for (const std::string index : {"1", "2", "3", "4"})
    run("dying", index, {"--shard", index + "/4"});
  for (const std::string ending : readable_endings) {
    SCOPED_TRACE(ending);
    const Arguments all{"1/r" + ending, "2/r" + ending, "3/r" + ending, "4/r" + ending};
    const Trx whole = merge(all);
    EXPECT_EQ(whole.outcome, "Completed");
    EXPECT_THAT(whole.names(), testing::UnorderedElementsAre("Dying.A", "Dying.B", "Dying.C"));
    for (const int missing : {2, 4}) {
      Arguments rest = all;
      rest.erase(rest.begin() + missing - 1);
      rest.insert(rest.end(), {"-o", "out/all.xml", "-o", "out/all.json", "-o", "out/all.html"});
      EXPECT_THAT(merge(rest).names_with("Failed"), ElementsAre("dying.Missing shards"));
      EXPECT_THAT(last_.out, HasSubstr("Incomplete: "));
      for (const char* output : {"out/all.trx", "out/all.xml", "out/all.json", "out/all.html"}) {
        EXPECT_THAT(read(output),
                    HasSubstr("No report was found for shard " + std::to_string(missing) + "/4"));
      }
      EXPECT_THAT(support::xpath(path("out/all.xml"), "//failure | //error"), testing::SizeIs(1));
      EXPECT_THAT(support::jq(path("out/all.json"), ".results.summary.failed"), ElementsAre("1"));
    }
  }
}

TEST_F(OwnReports, AttemptsAndTheirFilesSurviveEachFormatAndAMove) {
  write("in/one/shot.png", "first");
  write("in/two/shot.png", "second");
  write("in/r.json", ctrf(R"({"name":"T","suite":["S"],"status":"passed",
      "attachments":[{"path":"two/shot.png"}],
      "retryAttempts":[{"status":"failed","message":"too slow","stdout":["waiting"],
                        "extra":{"rawStatus":"timedOut"},
                        "attachments":[{"path":"one/shot.png"}]}]})"));
  for (const std::string ending : readable_endings) {
    SCOPED_TRACE(ending);
    ASSERT_EQ(proctor({"merge", "in", "-o", "first/r" + ending}).exit_code, 0);
    std::filesystem::rename(path("first"), path("moved" + ending));
    const Finished second = proctor({"merge", "moved" + ending, "-o", "last/r.json"});
    EXPECT_THAT(second.out, HasSubstr("Passed: 1 total, 1 passed, 0 failed, 0 skipped, 1 flaky"));
    EXPECT_EQ(second.err, "");
    std::filesystem::remove_all(path("moved" + ending));
    const Finished fields =
        support::Command{"jq"}.run({"-j",
                                    R"(.results.tests[0] | .retryAttempts[0] as $a
            | [$a.message, $a.stdout[0], $a.extra.rawStatus] | join("|"))",
                                    path("last/r.json")});
    EXPECT_EQ(fields.out, "too slow|waiting|timedOut");
    for (const auto& [owner, content] : {std::pair{"", "second"}, {".retryAttempts[0]", "first"}}) {
      const std::string query = ".results.tests[0]" + std::string{owner} + ".attachments[0].path";
      const std::string file = support::Command{"jq"}.run({"-j", query, path("last/r.json")}).out;
      EXPECT_THAT(file, HasSubstr("/last/"));
      EXPECT_EQ(support::read_file(file), content);
    }
  }
}

TEST_F(OwnReports, ARunThatFailedWithoutAFailedTestStaysFailed) {
  run("dying", "in", {"--minimum-expected-tests", "100"});
  for (const std::string ending : readable_endings) {
    EXPECT_THAT(merge({"in/r" + ending}).at("dying.Failed run").message, HasSubstr("exit code 9"));
  }
}

TEST_F(OwnReports, ATestsPropertyIsNeverTakenForOneOfProctors) {
  const auto run = support::crowd("S.A=fail_with_reserved_key").run(support::with_reports());
  for (const std::string ending : readable_endings) {
    const Trx trx = merge({run.results() / ("r" + ending)});
    EXPECT_THAT(last_.out, HasSubstr("Failed: 1 total")) << ending;
    EXPECT_EQ(trx.at("S.A").properties.at("proctor.excused"), "true") << ending;
  }
}

}  // namespace
}  // namespace cli
