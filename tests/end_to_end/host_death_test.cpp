#include <gmock/gmock.h>

#include <csignal>

#include "support/command.hpp"
#include "support/trx.hpp"

namespace {

using support::Program;
using support::Trx;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Death {
  const char* name;
  const char* cause;
  const char* program = "dying";
};

void PrintTo(const Death& death, std::ostream* stream) { *stream << death.name; }

constexpr Death deaths[] = {
    {"segfault", "SIGSEGV"},
    {"stack_overflow", "SIGSEGV"},
    {"abort", "SIGABRT"},
    {"thread_exception", "SIGABRT"},
    {"exit_zero", "exited with code 0"},
    {"underscore_exit_zero", "exited with code 0"},
    {"quick_exit", "exited with code 0"},
    {"sigkill", "SIGKILL"},
    {"corrupted_heap", "was killed by SIG"},  // The allocator aborts or faults.
    {"use_after_free", "AddressSanitizer: heap-use-after-free", "dying_asan"},
};

/// PROCTOR_DEATH_RUNS raises it for a soak.
int runs_of_each_death() {
  const char* const given = std::getenv("PROCTOR_DEATH_RUNS");
  return given == nullptr ? 5 : std::atoi(given);
}

class HostDeath : public testing::TestWithParam<Death> {
 protected:
  void SetUp() override { REQUIRE_PROGRAM(GetParam().program); }

  static Program program() {
    Program dying{GetParam().program};
    dying.env("DIE_BY", GetParam().name).env("INSTANT", "5000");
    return dying;
  }

  static void expect_nothing_lost(const support::Finished& run, const Trx& trx) {
    EXPECT_EQ(run.exit_code, 7) << run;
    EXPECT_EQ(trx.outcome, "Failed");
    EXPECT_EQ(trx.names_with("Passed").size(), 5001);
    EXPECT_EQ(trx.at("Dying.A").outcome, "Passed");
    EXPECT_THAT(trx.names_with("Failed"), ElementsAre("Dying.B"));
    EXPECT_THAT(trx.at("Dying.B").message, HasSubstr(GetParam().cause));
    EXPECT_THAT(support::read_file(trx.path), Not(HasSubstr("Dying.C")));
    EXPECT_THAT(run.out, AllOf(HasSubstr("incomplete"), HasSubstr("1 test did not run")));
  }
};

TEST_P(HostDeath, KeepsEveryFinishedResultAndBlamesTheRunningTest) {
  for (int round = 0; round < runs_of_each_death() && !HasFailure(); ++round) {
    const auto run =
        program().run({"--report-trx", "--report-trx-filename", "crash.trx", "--crashdump",
                       "--crashdump-type", "Mini", "--crash-sequence", "on"});
    const Trx trx{run.results() / "crash.trx"};
    expect_nothing_lost(run, trx);
    const std::string log =
        support::read_file(support::only_file_in(run.results(), ".crash.sequence.log"));
    EXPECT_THAT(log.substr(log.rfind('\n', log.size() - 2) + 1),
                AllOf(testing::StartsWith("STARTED\t"), HasSubstr("\tDying.B\t")));
  }
}

TEST_P(HostDeath, LeavesAValidReportWithoutCrashDump) {
  const auto run = program().run({"--report-trx"});
  const Trx trx{run};
  expect_nothing_lost(run, trx);
  EXPECT_THAT(support::files_in(run.results()), ElementsAre(trx.path));
  support::expect_valid_trx(trx.path);
}

INSTANTIATE_TEST_SUITE_P(Each, HostDeath, testing::ValuesIn(deaths),
                         [](const auto& row) { return row.param.name; });

TEST(DeadTest, KeepsWhatItPrintedAndItsEarlierFailures) {
  const auto run = Program{"dying"}.env("DIE_BY", "after_evidence").run({"--report-trx"});
  const auto result = Trx{run}.at("Dying.B");
  EXPECT_EQ(result.out, "last words\n");
  EXPECT_THAT(result.message, AllOf(HasSubstr("SIGABRT"), HasSubstr("failed first")));
}

TEST(FrameworkDialect, RaisesTheHostsSignalAgain) {
  const auto run = Program{"dying"}.env("DIE_BY", "abort").run();
  EXPECT_EQ(run.signal, SIGABRT) << run;
  EXPECT_THAT(run.out, testing::EndsWith("[ RUN      ] Dying.B\n"));
}

TEST(FrameworkDialect, NeverExitsWithZeroFromAnUnfinishedRun) {
  for (const char* death : {"exit_zero", "underscore_exit_zero", "quick_exit"}) {
    EXPECT_EQ(Program{"dying"}.env("DIE_BY", death).run().exit_code, 1) << death;
  }
}

TEST(InProcessRun, CatchesExitAndQuickExit) {
  for (const char* death : {"exit_zero", "quick_exit"}) {
    EXPECT_EQ(Program{"dying"}.env("DIE_BY", death).run({"--in-process"}).exit_code, 7) << death;
  }
}

TEST(FrameworkDialect, HoldsAFilteredRunToATypedMinimum) {
  const auto run = Program{"dying"}.run(
      {"--dialect=framework", "--minimum-expected-tests=2", "--gtest_filter=*.A"});
  EXPECT_EQ(run.exit_code, 1) << run;
}

TEST(FrameworkDialect, KeepsTheCodeThatATestExitsWith) {
  EXPECT_EQ(Program{"dying"}.env("DIE_BY", "exit_three").run().exit_code, 3);
}

}  // namespace
