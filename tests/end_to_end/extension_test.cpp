#include <gmock/gmock.h>

#include "support/command.hpp"
#include "support/trx.hpp"

namespace {

using support::Program;
using support::Trx;
using testing::HasSubstr;

TEST(OwnExtension, HasItsOptionsInTheHelpAndTheConfigFile) {
  const Program program{"extended"};
  EXPECT_THAT(program.run({"--help"}).out, HasSubstr("--one-by-one"));
  program.scratch().write("testconfig.json", R"({"commandLineOptions": {"tally": "tally.txt"}})");
  EXPECT_EQ(program.run().exit_code, 2);
  EXPECT_EQ(support::read_file(program.scratch() / "tally.txt"),
            "Own.Passes host 1\nOwn.Fails host 1\n");
}

TEST(OwnPolicy, LabelsAndExcusesAFailureButNotACrash) {
  Program program{"extended"};
  const auto run = program.run({"--excuse", "Own.Fails", "--report-trx"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(Trx{run}.at("Own.Fails").message, testing::StartsWith("[known] "));
  EXPECT_EQ(program.env("CRASH", "1").run({"--excuse", "Own.Fails"}).exit_code, 7);
}

TEST(OwnLauncher, StartsTheHost) {
  const auto run = Program{"extended"}.run({"--wrap", "env", "--report-trx"});
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_EQ(Trx{run}.at("Own.Passes").out, "wrapped: yes");
}

TEST(OwnLauncher, ThatStartsNoHostIsNeverGreen) {
  for (const char* program : {"true", "no-such-program"}) {
    const auto run = Program{"extended"}.run({"--wrap", program, "--report-trx"});
    EXPECT_NE(run.exit_code, 0) << run;
    EXPECT_EQ(Trx{run}.names_with("Failed").size(), 1);
  }
}

TEST(OwnDriver, ListsAndRunsSelections) {
  const auto run = Program{"extended"}.run({"--one-by-one", "--tally", "tally.txt"});
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_EQ(support::read_file(*run.scratch / "tally.txt"),
            "Own.Fails host 2\nOwn.Passes host 3\n");
}

TEST(OwnObserver, ThatThrowsFailsTheRunButLosesNoResult) {
  const auto run = Program{"extended"}.run({"--broken", "--report-trx", "--gtest_filter=*Passes"});
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out + run.err, HasSubstr("observer broke"));
  EXPECT_EQ(Trx{run}.at("Own.Passes").outcome, "Passed");
  EXPECT_EQ(Trx{run}.outcome, "Failed");
}

}  // namespace
