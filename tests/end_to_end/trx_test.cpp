#include "support/trx.hpp"

#include <gmock/gmock.h>

#include "support/command.hpp"

namespace {

using support::Program;
using support::Trx;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

/// The ways in which tests come to run: a forked host, an executed one, and no host.
class Placed : public testing::TestWithParam<std::string> {
 protected:
  static support::Finished run(const Program& program, support::Arguments arguments = {}) {
    arguments.emplace_back("--report-trx");
    if (GetParam() == "in_process") arguments.emplace_back("--in-process");
    if (GetParam() == "executed") {
      program.scratch().write("testconfig.json", R"({"environmentVariables": {"ANY": "1"}})");
    }
    return program.run(arguments);
  }
};

INSTANTIATE_TEST_SUITE_P(Trx, Placed, testing::Values("forked", "executed", "in_process"),
                         [](const auto& row) { return row.param; });

TEST_P(Placed, HoldsEachResultWithItsOwnEvidence) {
  const auto finished = run(Program{"basic"});
  EXPECT_EQ(finished.exit_code, 2) << finished;
  const Trx trx{finished};
  EXPECT_EQ(trx.outcome, "Failed");
  EXPECT_EQ(trx.results.size(), 8);

  const auto& adds = trx.at("Math.Adds");
  EXPECT_EQ(adds.outcome, "Passed");
  EXPECT_EQ(adds.test_id, "cdfbf1a7-f219-3655-1d9e-4258f5d953bf");
  EXPECT_EQ(adds.out, "adding\n");
  EXPECT_THAT(adds.properties, ElementsAre(Pair("Owner", "arithmetic"), Pair("Priority", "2"),
                                           Pair("Ticket", "T-1")));

  const auto& fails = trx.at("Math.Fails");
  EXPECT_EQ(fails.out, "about to fail\n");
  EXPECT_EQ(fails.err, "a complaint\n");
  EXPECT_THAT(fails.message, ContainsRegex("basic.cpp:17\n.*first\n.*basic.cpp:18\n.*second"));
  EXPECT_THAT(fails.stack, HasSubstr("basic.cpp:line 17"));

  EXPECT_THAT(trx.names_with("NotExecuted"), ElementsAre("Math.DISABLED_Waits", "Math.Skips"));
  EXPECT_EQ(trx.at("Math.Skips").message, "not on this machine");
  EXPECT_EQ(trx.at("Small/Sizes.ArePositive/1").properties.at("ValueParam"), "2");
  EXPECT_EQ(trx.at("Numbers/1.StartAtZero").properties.at("TypeParam"), "double");
  support::expect_valid_trx(trx.path);
}

TEST_P(Placed, CapturesEveryWayOfPrinting) {
  const Trx trx{run(Program{"printing"})};
  EXPECT_EQ(trx.at("Print.EveryWay").out, "printf\ncout\nwrite\nchild\nno line end");
  EXPECT_THAT(trx.at("Print.EveryWay").err, EndsWith("reopened\ncerr\n"));
  if (GetParam() != "in_process") {
    EXPECT_THAT(trx.at("Print.EveryWay").err, StartsWith("child error\n"));
  }
  EXPECT_EQ(trx.at("Print.WithOwnBuffers").out, "buffered");
  for (const char* silent : {"Print.Nothing", "Print.NothingAgain"}) {
    EXPECT_EQ(trx.at(silent).out + trx.at(silent).err, "");
  }
}

TEST_P(Placed, NeverGivesOneTestTheOutputOfAnother) {
  Program program{"printing"};
  program.env("NAMED", "20000");
  const Trx trx{run(program, {"--gtest_filter=Suite*"})};
  ASSERT_EQ(trx.results.size(), 20000);
  for (const auto& result : trx.results) {
    ASSERT_EQ(result.out, "out " + result.name);
    ASSERT_EQ(result.err, "err " + result.name);
  }
}

TEST(TrxText, StaysValidWhateverTheBytes) {
  const auto run = Program{"printing"}.run({"--report-trx"});
  const Trx trx{run};
  const std::string rest = " red bad\uFFFD\uFFFD ]]> <&\"' \\uffff é";
  const auto& result = trx.at("Print.OddBytes");
  EXPECT_THAT(result.out, StartsWith("nul\\u0000" + rest));
  EXPECT_EQ(result.err, result.out);
  EXPECT_THAT(result.message, HasSubstr(rest));
  EXPECT_THAT(result.properties.at("odd"), StartsWith(rest));
  EXPECT_EQ(trx.at("Odd<&>.\"name\"\\u0001\uFFFD]]>").class_name, "Odd<&>");
  support::expect_valid_trx(trx.path);
}

TEST(TrxText, KeepsTheStartAndEndOfAGigabyteInTheSameMemory) {
  const auto print = [](const char* megabytes) {
    return Program{"printing"}
        .env("MEGABYTES", megabytes)
        .run({"--report-trx", "--filter-uid", "Print.Megabytes"});
  };
  const auto little = print("2");
  const auto much = print("1024");
  EXPECT_LT(much.peak_memory_kib, little.peak_memory_kib + 2048);
  const std::string out = Trx{much}.at("Print.Megabytes").out;
  EXPECT_THAT(out, AllOf(StartsWith("the start\nxxx"), EndsWith("xxx\nthe end\n")));
  const auto kept = std::ranges::count(out, 'x');
  EXPECT_THAT(out, HasSubstr(std::to_string((1 << 30) - kept) + " bytes cut"));
}

TEST(TrxText, KeepsTheFirstAndLastOfAFloodOfFailures) {
  const Trx trx{Program{"printing"}.run({"--report-trx"})};
  EXPECT_THAT(
      trx.at("Print.ManyFailures").message,
      AllOf(HasSubstr("failure 1."), HasSubstr("899 failures cut"), EndsWith("failure 1000.")));
}

TEST(TrxDefinitions, AreOneForEachTestHoweverOftenItRuns) {
  const auto run = Program{"dying"}.run({"--report-trx", "--gtest_repeat=3"});
  const Trx trx{run};
  EXPECT_EQ(trx.results.size(), 9);
  EXPECT_EQ(trx.definitions, 3);
  support::expect_valid_trx(trx.path);
}

TEST(TrxName, ExpandsPlaceholdersBelowTheResultsDirectory) {
  const Program program{"dying"};
  auto running = program.start({"--report-trx", "--results-directory", "out",
                                "--report-trx-filename", "sub/{asm} {pid}.trx"});
  const auto run = running.wait();
  const Trx trx{*run.scratch / ("out/sub/dying_" + std::to_string(running.pid()) + ".trx")};
  EXPECT_EQ(trx.outcome, "Completed");
}

TEST(TrxOfNoTests, ReadsAsFailed) {
  const auto run = Program{"dying"}.run({"--report-trx", "--gtest_filter=None"});
  EXPECT_EQ(run.exit_code, 8);
  EXPECT_EQ(Trx{run}.outcome, "Failed");
  support::expect_valid_trx(Trx{run}.path);
}

}  // namespace
