// `proctor recover`, after real runs were killed.

#include "cli/recovering.hpp"

namespace cli {
namespace {

using support::crowd;
using support::with_reports;

constexpr const char* mixed_script =
    "S.Plain= S.Rich=evidence S.Fails=fail S.Skips=skip S.Hangs=hang_with_evidence S.Never=";

TEST(Recovery, GivesEveryFinishedResultAndFailsTheRunningTestInEachFormat) {
  const auto run = killed_in({"S.Hangs"}, crowd(mixed_script), with_reports({"--report-html"}));
  const std::string id = Trx{run}.id;
  const Trx trx = recovered(run.results());
  EXPECT_EQ(trx.id, id);
  EXPECT_THAT(trx.names(), ElementsAre("S.Plain", "S.Rich", "S.Fails", "S.Skips", "S.Hangs"));
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre("S.Fails", "S.Hangs"));
  EXPECT_THAT(trx.at("S.Fails").message, HasSubstr("crowd.cpp:"));
  EXPECT_EQ(trx.at("S.Hangs").message, "The run was killed in S.Hangs.");
  EXPECT_THAT(trx.notes, HasSubstr("Tests not run: 1."));
  expect_evidence(trx, "S.Rich");
  expect_evidence(trx, "S.Hangs");
  EXPECT_THAT(support::read_file(support::only_file_in(run.results(), ".html")),
              AllOf(HasSubstr("<h1>Incomplete</h1>"), HasSubstr("killed in S.Hangs")));
  support::expect_valid_reports(run.results());
}

TEST(Recovery, TakesFromTheJournalWhatTheControllerNeverSaw) {
  auto running = crowd(std::string{"S.Waits=meet "} + mixed_script).start(with_reports());
  support::wait_until("the first test",
                      [&] { return exists(running.scratch() / "first_to_meet"); });
  running.send(SIGSTOP);
  support::wait_until("the controller to stop", [&] {
    return support::read_file("/proc/" + std::to_string(running.pid()) + "/stat").find(") T") !=
           std::string::npos;
  });
  running.scratch().write("second_to_meet", "");
  support::wait_until("the last test", [&] { return !logged(running.scratch(), "hang").empty(); });
  const auto run = kill_tree(running);
  ASSERT_THAT(Trx{run}.names(), Not(testing::Contains("S.Plain")));

  const Trx trx = recovered(run.results());
  EXPECT_THAT(trx.names_with("Passed"), ElementsAre("S.Waits", "S.Plain", "S.Rich"));
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre("S.Fails", "S.Hangs"));
  EXPECT_EQ(trx.at("S.Rich").properties.at("Key"), "S.Rich");
  EXPECT_EQ(trx.at("S.Rich").out, "[... 15 bytes were lost with the run ...]\n");
  EXPECT_EQ(trx.at("S.Plain").out, "");
  EXPECT_THAT(support::jq(run.results() / "r.json", ".results.tests[].attachments[]?.name"),
              ElementsAre("same.txt", "same.txt"));
}

TEST(Recovery, FailsARunThatWasKilledAfterItsLastTestPassed) {
  auto running = crowd("S.A= S.B=hang_at_exit").start(with_reports());
  const auto report = running.scratch() / "TestResults/r.trx";
  support::wait_until("the exit", [&] {
    return exists(report) && Trx{report}.notes.find("Process exit") != std::string::npos;
  });
  const auto run = kill_tree(running);
  const Trx trx = recovered(run.results());
  EXPECT_THAT(trx.names_with("Passed"), ElementsAre("S.A", "S.B"));
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre("crowd.Process exit"));
  const auto duration = support::jq(run.results() / "r.json", ".results.tests[-1].duration");
  EXPECT_LT(std::stoi(duration.at(0)), 60'000);
  support::expect_every_reader_to_count(run.results(), {.passed = 2, .failed = 1});
}

TEST(Recovery, NamesTheFixtureThatWasRunning) {
  auto program = crowd("S.A= Fixture.B=");
  const auto run = killed_in({"Fixture"}, program.env("SET_UP", "hang_with_evidence"));
  const Trx trx = recovered(run.results());
  EXPECT_THAT(trx.names(), ElementsAre("S.A", "Fixture.SetUpTestSuite"));
  EXPECT_EQ(trx.at("Fixture.SetUpTestSuite").out, "Fixture printed\n");
  EXPECT_THAT(trx.attachments, testing::SizeIs(1));
}

TEST(Recovery, JoinsParallelHosts) {
  const std::string script =
      support::tests_of("S", 20, "evidence") + support::tests_of("Hang", 2, "hang_with_evidence");
  for (const char* isolation : {"--isolation=none", "--isolation=test"}) {
    SCOPED_TRACE(isolation);
    const auto run =
        killed_in({"Hang.T0", "Hang.T1"}, crowd(script), with_reports({"--parallel=2", isolation}));
    const Trx trx = recovered(run.results());
    EXPECT_THAT(trx.names_with("Passed"), testing::SizeIs(20));
    EXPECT_THAT(trx.names_with("Failed"), UnorderedElementsAre("Hang.T0", "Hang.T1"));
    for (const char* uid : {"S.T0", "S.T19", "Hang.T0", "Hang.T1"}) expect_evidence(trx, uid);
  }
}

TEST(Recovery, RemovesTheTemporaryFoldersOfKilledRunsOnlyAsDoesTheNextRun) {
  auto program = crowd("S.Hangs=hang_with_evidence");
  const auto temporary = program.scratch() / "tmp";
  const auto unrelated = temporary / "proctor-source";
  std::filesystem::create_directory(unrelated);
  auto recovery = support::Command{PROCTOR_COMMAND}.env("TMPDIR", temporary);
  auto next_run = crowd("S.A=").env("TMPDIR", temporary);
  for (const auto& [cleaner, arguments] :
       {std::pair{&recovery, Arguments{"recover", "."}}, {&next_run, {"--parallel=2"}}}) {
    std::filesystem::remove(program.scratch() / "log");
    auto running = program.start({"--parallel=2"});
    support::wait_until("the test", [&] { return !logged(running.scratch(), "hang").empty(); });
    EXPECT_EQ(cleaner->run(arguments).exit_code, 0);
    kill_tree(running);
    EXPECT_THAT(support::files_in(temporary), testing::SizeIs(2));
    EXPECT_EQ(cleaner->run(arguments).exit_code, 0);
    EXPECT_THAT(support::files_in(temporary), ElementsAre(unrelated));
  }
}

TEST(Recovery, KeepsTheControllersVerdictsOnEarlierHosts) {
  const auto program =
      crowd("S.Crashes=crash S.Passes= S.Leaks=leak_mock S.Hangs=hang_with_evidence");
  for (const std::string mode : {"--on-crash=continue", "--isolation=test"}) {
    SCOPED_TRACE(mode);
    std::filesystem::remove(program.scratch() / "log");
    const auto run =
        killed_in({"S.Hangs"}, program, with_reports({mode, "--parallel=1", "--crash-report"}));
    const Trx trx = recovered(run.results());
    EXPECT_THAT(trx.names(), ElementsAre("S.Crashes", "S.Passes", "S.Leaks", "S.Hangs"));
    EXPECT_THAT(trx.at("S.Crashes").message, HasSubstr("SIGABRT"));
    EXPECT_THAT(trx.at("S.Crashes").stack, HasSubstr("crowd.cpp"));
    // Only in a process of its own is the leak found before the kill.
    EXPECT_EQ(trx.at("S.Leaks").outcome, mode == "--isolation=test" ? "Failed" : "Passed");
  }
}

TEST(Recovery, JudgesForkedCopiesWithoutTheLedgersHelp) {
  const auto run = killed_in(
      {"S.Hangs"}, crowd("S.Crashes=crash S.Exits=exit S.Passes= S.Hangs=hang_with_evidence"),
      with_reports({"--isolation=test", "--parallel=1"}));
  std::filesystem::resize_file(run_folders(run.results()).at(0) / "ledger", 0);
  EXPECT_THAT(recover(run.results()).err, HasSubstr("ledger is cut or damaged in its header"));
  const Trx trx{support::files_in(run.results(), ".trx").back()};
  EXPECT_THAT(trx.path.filename().string(), testing::StartsWith("unknown_recovered-"));
  EXPECT_THAT(trx.names_with("Passed"), ElementsAre("S.Passes"));
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre("S.Crashes", "S.Exits", "S.Hangs"));
  EXPECT_THAT(trx.at("S.Crashes").message, HasSubstr("SIGABRT"));
}

TEST(Recovery, KeepsAttemptsAndFailsARunningRetry) {
  const auto run =
      killed_in({"S.Hangs"},
                crowd("S.Plain= S.Flaky=fail_once S.Skips=fail_then_skip S.Hangs=fail_then_hang"),
                with_reports({"--retry-failed-tests=2"}));
  const Trx trx = recovered(run.results());
  EXPECT_THAT(
      support::jq(run.results() / "r.json",
                  R"(.results.tests[] | [.name, .retryAttempts[]?.status, .status] | join(" "))"),
      ElementsAre("S.Plain passed", "S.Flaky failed passed", "S.Skips failed",
                  "S.Hangs failed failed"));
  EXPECT_THAT(trx.at("S.Hangs").message, HasSubstr("killed in S.Hangs"));
}

TEST(Recovery, CountsOnceATestThatARetryRanAfterItWasSkipped) {
  auto program = crowd("Fixture.Passes= Fixture.Hangs=hang_with_evidence");
  const auto run = killed_in({"Fixture.Hangs"}, program.env("ENVIRONMENT", "fail_fatally_once"),
                             with_reports({"--retry-failed-tests=1"}));
  const Trx trx = recovered(run.results());
  EXPECT_THAT(trx.names_with("Passed"), ElementsAre("Fixture.Passes"));
  EXPECT_THAT(trx.names(), UnorderedElementsAre("crowd.Global environment set-up", "Fixture.Passes",
                                                "Fixture.Hangs"));
}

TEST(Recovery, NamesADriversTrialsWithoutCountingThem) {
  const auto run = killed_in({"S.Hangs"}, crowd("S.Plain= S.Hangs=fail_then_hang"),
                             with_reports({"--stress=5", "--parallel=1"}));
  const Trx trx = recovered(run.results());
  EXPECT_THAT(trx.names(), ElementsAre("S.Hangs"));
  EXPECT_THAT(trx.notes, HasSubstr("not results: 3.\nS.Hangs failed in 1."));
}

TEST(Recovery, CompletesARunThatWasKilledInProcess) {
  const auto run =
      crowd("S.Rich=evidence S.Next= S.Crashes=kill").run(with_reports({"--in-process"}));
  const Trx trx = recovered(run.results());
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre("S.Crashes"));
  expect_evidence(trx, "S.Rich");
}

TEST(Recovery, LeavesALiveRunAloneAndIsDoneAfterOneSuccess) {
  auto running = crowd(mixed_script).start(with_reports());
  await_hanging(running, {"S.Hangs"});
  const auto results = running.scratch() / "TestResults";
  const Finished early = recover(results);
  EXPECT_EQ(early.exit_code, 0);
  EXPECT_THAT(early.out, AllOf(HasSubstr("is still going"), Not(HasSubstr("Wrote"))));
  EXPECT_THAT(Trx{results / "r.trx"}.notes, HasSubstr("`proctor recover DIR`"));

  running.send(SIGKILL);
  running.wait();
  expect_evidence(recovered(results), "S.Rich");
  EXPECT_THAT(run_folders(results), testing::IsEmpty());
  const std::string first = support::read_file(results / "r.trx");
  const Finished again = recover(results);
  EXPECT_EQ(again.exit_code, 0);
  EXPECT_THAT(again.out, HasSubstr("No killed run"));
  EXPECT_EQ(support::read_file(results / "r.trx"), first);
}

TEST(Recovery, NeverReplacesAnotherRunsReport) {
  auto program = crowd("First.Hangs=hang_with_evidence");
  killed_in({"First.Hangs"}, program);
  killed_in({"Second.Hangs"}, program.env("SCRIPT", "Second.Hangs=hang_with_evidence"));
  const auto last = program.env("SCRIPT", "Third.Passes=").run(with_reports());
  ASSERT_EQ(recover(last.results()).exit_code, 0);
  std::vector<Arguments> names;
  for (const auto& path : support::files_in(last.results(), ".trx"))
    names.push_back(Trx{path}.names());
  EXPECT_THAT(names, UnorderedElementsAre(ElementsAre("First.Hangs"), ElementsAre("Second.Hangs"),
                                          ElementsAre("Third.Passes")));
  EXPECT_EQ(Trx{last.results() / "r.trx"}.outcome, "Completed");
}

TEST(Recovery, WorksOnACopyAndLeavesTheOriginalAlone) {
  const auto run = killed_in({"S.Hangs"}, crowd(mixed_script));
  const std::string original = support::read_file(run.results() / "r.trx");
  const support::Scratch elsewhere;
  copy(run.results(), elsewhere / "job 1", std::filesystem::copy_options::recursive);
  ASSERT_EQ(recover(elsewhere.path()).exit_code, 0);
  expect_evidence(Trx{elsewhere / "job 1/r.trx"}, "S.Rich");
  EXPECT_EQ(support::read_file(run.results() / "r.trx"), original);
}

TEST(Recovery, WritesATrxWhereNoReportOfItsOwnWasAskedFor) {
  support::Program program{"extended"};
  const auto run = program.env("CRASH", "kill").run({"--in-process", "--tally=own.json"});
  const Finished recovery = recover(run.results());
  EXPECT_THAT(recovery.err, HasSubstr("own.json is not rebuilt: only the extension 'own'"));
  EXPECT_THAT(Trx{run}.names(), ElementsAre("Own.Passes", "Own.Fails"));
}

TEST(Recovery, NeedsADirectory) {
  const Finished recovery = recover("absent");
  EXPECT_EQ(recovery.exit_code, 5);
  EXPECT_THAT(recovery.err, HasSubstr("absent is not a directory"));
}

}  // namespace
}  // namespace cli
