#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <sstream>

#include "support/command.hpp"
#include "support/trx.hpp"

namespace {

using support::Program;
using support::Trx;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Waits until Wait.B has written the ids of the host and its descendants.
std::vector<int> await_processes(const support::Scratch& scratch) {
  support::wait_until("the test to start", [&] { return exists(scratch / "pids"); });
  std::istringstream text{support::read_file(scratch / "pids")};
  return {std::istream_iterator<int>{text}, {}};
}

void expect_all_ended(const std::vector<int>& processes) {
  EXPECT_FALSE(processes.empty());
  for (const int pid : processes) EXPECT_FALSE(support::is_running(pid)) << pid;
}

TEST(KilledRun, LeavesAFailedReportInPlaceOfTheGreenOne) {
  Program program{"waiting"};
  ASSERT_EQ(Trx{program.env("THEN", "pass").run({"--report-trx"})}.outcome, "Completed");

  auto running = program.env("THEN", "alone").start({"--report-trx"});
  await_processes(program.scratch());
  running.send_to_group(SIGKILL);
  const Trx trx{running.wait()};
  EXPECT_EQ(trx.outcome, "Failed");
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre("waiting.Incomplete run"));
  EXPECT_THAT(trx.notes, HasSubstr("incomplete"));
  support::expect_valid_trx(trx.path);
}

TEST(KilledRun, KeepsTheResultsOfTheLastRefreshAndTakesItsHostAlong) {
  Program program{"waiting"};
  auto running =
      program.env("THEN", "alone").start({"--report-trx", "--report-trx-filename=r.trx"});
  const int host = await_processes(program.scratch()).front();
  const auto path = program.scratch() / "TestResults/r.trx";
  support::wait_until("a refresh", [&] { return !Trx{path}.names_with("Passed").empty(); });
  running.send(SIGKILL);
  running.wait();
  support::wait_until("the host to end", [&] { return !support::is_running(host); });
  EXPECT_THAT(Trx{path}.names_with("Passed"), ElementsAre("Wait.A"));
  EXPECT_THAT(Trx{path}.at("waiting.Incomplete run").message, HasSubstr("Wait.B"));
}

struct Cancellation {
  const char* name;
  int signal;
  bool to_group = false;
  const char* test_does = "";
};

void PrintTo(const Cancellation& row, std::ostream* stream) { *stream << row.name; }

constexpr Cancellation cancellations[] = {
    {"sigint", SIGINT},
    {"sigterm", SIGTERM},
    {"sigint_to_group", SIGINT, true},
    {"sigterm_to_group", SIGTERM, true},
    {"sighup", SIGHUP},
    {"ignored_by_the_test", SIGTERM, false, "ignore_signals"},
    {"turned_into_exit_zero", SIGTERM, false, "exit_zero_on_signal"},
};

using CancelledRun = testing::TestWithParam<Cancellation>;

TEST_P(CancelledRun, FinishesItsReportEndsEveryProcessAndExitsWith3) {
  Program program{"waiting"};
  auto running = program.env("THEN", GetParam().test_does).start({"--report-trx", "--crashdump"});
  const auto processes = await_processes(program.scratch());
  GetParam().to_group ? running.send_to_group(GetParam().signal) : running.send(GetParam().signal);

  const auto run = running.wait();
  EXPECT_EQ(run.exit_code, 3) << run;
  expect_all_ended(processes);
  const Trx trx{run};
  EXPECT_THAT(trx.names(), ElementsAre("Wait.A", "Wait.B"));
  EXPECT_EQ(trx.at("Wait.B").outcome, "Failed");
  EXPECT_EQ(trx.at("Wait.B").out, "waiting\n");
  EXPECT_THAT(trx.at("Wait.B").message, HasSubstr("cancelled by SIG"));
  EXPECT_THAT(support::files_in(run.results()), ElementsAre(trx.path));
}

INSTANTIATE_TEST_SUITE_P(By, CancelledRun, testing::ValuesIn(cancellations),
                         [](const auto& row) { return row.param.name; });

TEST(RunTimeout, CancelsTheRun) {
  const auto run = Program{"waiting"}.env("THEN", "alone").run({"--report-trx", "--timeout=200ms"});
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(Trx{run}.notes, HasSubstr("--timeout"));
}

TEST(CrashedHost, HasItsDescendantsEnded) {
  for (const char* dialect : {"platform", "framework"}) {
    const auto run = Program{"waiting"}.env("THEN", "crash").run({"--dialect", dialect});
    EXPECT_NE(run.exit_code, 0);
    expect_all_ended(await_processes(*run.scratch));
  }
}

TEST(DamagedJournal, IsNeverAGreenRun) {
  for (const char* damage : {"truncate_journal", "scribble_on_journal"}) {
    const auto run = Program{"waiting"}.env("THEN", damage).run({"--report-trx"});
    // Damage to records that had been read already costs nothing.
    if (run.exit_code == 0) {
      EXPECT_THAT(Trx{run}.names_with("Passed"), ElementsAre("Wait.A", "Wait.B", "Wait.C"));
    } else {
      EXPECT_EQ(run.exit_code, 7) << run;
      EXPECT_EQ(Trx{run}.outcome, "Failed");
    }
  }
}

TEST(ResultsDirectory, ThatCannotBeWrittenIsAnErrorBeforeAnyTest) {
  for (const char* option : {"--report-trx", "--crashdump"}) {
    for (const char* directory : {"file/results", "/proc/self"}) {
      const Program program{"waiting"};
      program.scratch().write("file", "");
      const auto run = program.run({option, "--results-directory", directory});
      EXPECT_EQ(run.exit_code, 1) << run;
      EXPECT_THAT(run.err + run.out, AllOf(HasSubstr("cannot "), HasSubstr(directory)));
      EXPECT_FALSE(exists(program.scratch() / "pids"));
    }
  }
}

TEST(DiagnosticLog, ThatCannotBeWrittenLeavesNoGreenReport) {
  const Program program{"dying"};
  ASSERT_EQ(program.run({"--report-trx"}).exit_code, 0);
  const auto run =
      program.run({"--report-trx", "--diagnostic", "--diagnostic-output-directory=/proc/self"});
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_EQ(Trx{run}.outcome, "Failed");
}

TEST(UnfinishedReport, IsAnErrorEvenWhenEveryTestPassed) {
  for (const char* dialect : {"platform", "framework"}) {
    const auto run = Program{"waiting"}
                         .env("THEN", "block_results")
                         .run({"--report-trx", "--dialect", dialect, "--ignore-exit-code", "1;2"});
    EXPECT_EQ(run.exit_code, 1) << run;
    EXPECT_THAT(run.out + run.err, HasSubstr("The report could not be finished"));
    EXPECT_EQ(Trx{support::only_file_in(*run.scratch / "Moved", ".trx")}.outcome, "Failed");
  }
}

support::Finished run_with_files_of_at_most(rlim_t bytes) {
  return Program{"dying"}
      .env("INSTANT", "2000")
      .before_exec([bytes] {
        const rlimit limit{bytes, bytes};
        ::setrlimit(RLIMIT_FSIZE, &limit);
      })
      .run({"--report-trx"});
}

TEST(UnfinishedReport, LeavesTheIncompleteOneWhenThereIsNoRoom) {
  const auto run = run_with_files_of_at_most(1 << 20);
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out + run.err, HasSubstr("File too large"));
  EXPECT_EQ(Trx{run}.outcome, "Failed");
}

TEST(JournalWithoutRoom, EndsTheRunAsIncomplete) {
  const auto run = run_with_files_of_at_most(1 << 16);
  EXPECT_EQ(run.exit_code, 7) << run;
  EXPECT_THAT(run.out, HasSubstr("incomplete"));
  EXPECT_EQ(Trx{run}.outcome, "Failed");
}

}  // namespace
