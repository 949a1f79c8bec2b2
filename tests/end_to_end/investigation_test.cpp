// Hang dumps, the cap on dumps, --bisect and --stress.

#include <gmock/gmock.h>

#include <csignal>

#include "support/crowd.hpp"
#include "support/trx.hpp"

namespace {

using support::crowd;
using support::files_in;
using support::logged;
using support::tests_of;
using support::Trx;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

TEST(HangDump, OfEachProcessOpensInADebuggerAndTheRunGoesOn) {
  const auto program = crowd("A.Hangs=hang_with_company A.Last");
  const auto run = program.run({"--hangdump", "--hangdump-timeout=1000", "--report-trx"});
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_THAT(Trx{run}.names_with("Passed"), ElementsAre("A.Last"));
  EXPECT_THAT(Trx{run}.attachments, SizeIs(testing::Ge(3)));
  EXPECT_EQ(support::read_file(support::only_file_in(run.results(), "_hang.log")),
            "[00:00:01] A.Hangs\n");
  EXPECT_THAT(run.out, AllOf(HasSubstr("std::thread::join"),
                             Not(ContainsRegex("std::thread::join.*std::thread::join"))));

  EXPECT_THAT(files_in(run.results(), "_hang.dmp"), SizeIs(2));
  const std::string daemon = std::to_string(logged(*run.scratch, "daemon").at(0).pid);
  const auto debugger = support::Command{"gdb"}.run(
      {"-batch", "-ex", "bt", program.path(), run.results() / ("crowd_" + daemon + "_hang.dmp")});
  EXPECT_THAT(debugger.out, HasSubstr("start_daemon")) << debugger;
}

TEST(HangDump, OfTypeNoneLeavesOnlyTheLog) {
  const auto run = crowd("A.Hangs=hang")
                       .run({"--hangdump", "--test-timeout=200ms",
                             "--hangdump-type-if-supported=none", "--hangdump-filename=stuck.dmp"});
  EXPECT_THAT(files_in(run.results()), ElementsAre(run.results() / "stuck.log")) << run;
}

TEST(DumpCap, CountsCrashesAndHangsTogetherAndIsToldOnce) {
  const auto run = crowd("A.First=crash A.Hangs=hang " + tests_of("B", 4, "crash"))
                       .run({"--crashdump", "--hangdump", "--hangdump-timeout=2s", "--max-dumps=3",
                             "--on-crash=continue", "--report-trx"});
  EXPECT_THAT(files_in(run.results(), "_crash.dmp"), SizeIs(2)) << run;
  EXPECT_THAT(files_in(run.results(), "_hang.dmp"), SizeIs(1));
  EXPECT_THAT(files_in(run.results(), "sequence.log"), SizeIs(3));
  EXPECT_THAT(run.err,
              AllOf(HasSubstr("--max-dumps 3 is reached"), Not(ContainsRegex("cap.*cap"))));
  EXPECT_THAT(Trx{run}.at("B.T3").stack, HasSubstr("crowd.cpp"));
}

TEST(DumpCap, HoldsForTheTotalSize) {
  const auto run = crowd(tests_of("A", 10, "crash"))
                       .run({"--crashdump", "--max-dumps-size=1", "--isolation=test"});
  std::uintmax_t total = 0;
  for (const auto& dump : files_in(run.results(), ".dmp")) total += file_size(dump);
  EXPECT_LE(total, 1U << 20U);
  EXPECT_THAT(run.err, HasSubstr("--max-dumps-size 1 (MiB) is reached")) << run;
}

TEST(SequenceLog, NamesEveryTestInFlightAndBlamesOne) {
  const auto program = crowd("A.Waits=hang_beside_other B.Crashes=crash_beside_other");
  auto running = program.start({"--crashdump", "--parallel=2"});
  const auto results = program.scratch() / "TestResults";
  support::wait_until(
      "the log", [&] { return exists(results) && !files_in(results, "sequence.log").empty(); });
  running.send(SIGTERM);
  const auto run = running.wait();
  EXPECT_THAT(
      support::read_file(support::only_file_in(results, "sequence.log")),
      AllOf(ContainsRegex("STARTED\t[^\t]+\tA.Waits\t"),
            ContainsRegex("STARTED\t[^\t]+\tB.Crashes\t"), Not(HasSubstr("ENDED")),
            testing::EndsWith("# In flight in another host: A.Waits\n# Crashed: B.Crashes\n")));
}

/// Runs the command that follows `heading` in what `run` printed.
support::Finished run_suggestion(const support::Finished& run, const std::string& script,
                                 const std::string& heading) {
  const std::string rest = run.out.substr(run.out.find(heading) + heading.size());
  return support::Command{"sh"}
      .in(run.scratch)
      .env("SCRIPT", script)
      .run({"-c", rest.substr(0, rest.find('\n'))});
}

TEST(Bisect, FindsOneCulpritInFewRunsAndPrintsACommandThatFails) {
  const std::string script =
      tests_of("A", 90) + "B.Culprit=pollute " + tests_of("C", 37) + "D.Victim=need_clean E.Later";
  const auto run = crowd(script).run({"--bisect=D.Victim", "--parallel=2", "--report-trx"});
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_THAT(run.out, HasSubstr("fails after this test:\n  B.Culprit\nReproduce it:"));
  EXPECT_THAT(Trx{run}.names(), ElementsAre("D.Victim"));
  // Alone, after all, seven halvings, the culprit alone, and six confirmations.
  EXPECT_THAT(support::distinct(logged(*run.scratch, "start"), &support::LoggedStep::pid),
              SizeIs(16));
  EXPECT_THAT(run_suggestion(run, script, "Reproduce it:\n").out,
              HasSubstr("total: 2\n  failed: 1\n"));
}

TEST(Bisect, FindsCulpritsThatOnlyActTogether) {
  const auto run =
      crowd("A.Undone=pollute A.Cleans=clean_up " + tests_of("B", 5) + "C.One=pollute " +
            tests_of("D", 9) + "E.Two=pollute E.Fails=fail F.Victim=need_clean_of_two")
          .run({"--bisect=F.Victim"});
  EXPECT_THAT(run.out, ContainsRegex("together:\n  (C.One\n  E.Two|A.Undone\n  C.One)\nReproduce"));
}

TEST(Bisect, LooksPastACrashAndSeesABrokenSetUp) {
  const auto run = crowd("A.Lost=pollute A.Crashes=crash B.Culprit=pollute B.Other Fixture.Victim")
                       .env("SET_UP", "need_clean")
                       .run({"--bisect=Fixture.Victim"});
  EXPECT_EQ(run.exit_code, 2) << run;
  EXPECT_THAT(run.out, HasSubstr("after this test:\n  B.Culprit\n"));
}

TEST(Bisect, SaysWhenNoOtherTestIsToBlame) {
  const std::tuple<const char*, const char*, int> cases[] = {
      {"A.One A.Victim=fail", "fails alone, so", 2},
      {"A.One A.Victim=fail_once", "does not fail reproducibly", 2},
      {"A.One A.Two A.Victim=fail_alternately", "does not fail reproducibly", 2},
      {"A.One A.Victim=need_clean A.Later=pollute", "does not fail, alone or after", 0},
      {"A.One A.Victim=skip", "is skipped, so", 0},
      {"A.One", "no selected test has the uid 'A.Victim'", 5}};
  for (const auto& [script, words, exit_code] : cases) {
    const auto run = crowd(script).run({"--bisect=A.Victim"});
    EXPECT_EQ(run.exit_code, exit_code) << script << run;
    EXPECT_THAT(run.out + run.err, HasSubstr(words));
  }
}

TEST(Bisect, DoesNotPassWhenTheProcessFailsAfterTheTest) {
  const auto run = crowd("A.First A.Leaks=leak_mock").run({"--bisect=A.Leaks", "--report-trx"});
  EXPECT_EQ(run.exit_code, 7) << run;
  EXPECT_THAT(Trx{run}.names_with("Failed"), ElementsAre("crowd.Process exit"));
}

TEST(Bisect, IsSuggestedWithTheFilterAndTheSeedOfTheRun) {
  // Whatever the order, a victim comes after some culprit, except in one order of 10^11.
  std::string script = tests_of("A", 20, "pollute") + "B.Unselected";
  for (int index = 0; index < 20; ++index) script += " A.V" + std::to_string(index) + "=need_clean";
  const auto run =
      crowd(script).run({"--retry-failed-tests=1", "--gtest_shuffle", "--gtest_filter=A.*"});
  EXPECT_EQ(run.exit_code, 0) << run;
  const std::string from_seed = run.out.substr(run.out.find("--gtest_random_seed="));
  const std::string seed = from_seed.substr(0, from_seed.find('\n'));
  ASSERT_THAT(run.out, HasSubstr("'--gtest_filter=A.*' " + seed + " --bisect A.V"));
  const auto bisection = run_suggestion(run, script, "this finds which:\n");
  ASSERT_THAT(bisection.out, HasSubstr("fails after this test:\n  A.T"));
  EXPECT_EQ(run_suggestion(bisection, script, "Reproduce it:\n").exit_code, 2);
}

TEST(Bisect, IsNotSuggestedForATestThatHadAFreshProcess) {
  EXPECT_THAT(crowd("A.Flaky=fail_once A.Last").run({"--retry-failed-tests=1"}).out,
              Not(HasSubstr("--bisect")));
  EXPECT_THAT(
      crowd("A.First A.Flaky=fail_once").run({"--retry-failed-tests=1", "--isolation=test"}).out,
      Not(HasSubstr("--bisect")));
}

TEST(Stress, ReportsEachRateWithTheFirstFailure) {
  const auto run = crowd("A.Passes A.Half=fail_alternately A.Crashes=crash_once A.Skips=skip")
                       .run({"--stress=10", "--isolation=test", "--report-trx"});
  EXPECT_EQ(run.exit_code, 7) << run;
  EXPECT_THAT(run.out, HasSubstr("Stress: 6 of 30 runs failed.\n  A.Half failed 5 of 10 runs, 50%\n"
                                 "  A.Crashes failed 1 of 10 runs, 10%, 1 by a crash\n"));
  const Trx trx{run};
  EXPECT_THAT(trx.names(), ElementsAre("A.Passes", "A.Half", "A.Crashes", "A.Skips"));
  EXPECT_EQ(trx.at("A.Passes").properties.at("stress.runs"), "10");
  auto starts = logged(*run.scratch, "start");
  std::erase_if(starts, [](const auto& step) { return step.name != "A.Half"; });
  EXPECT_THAT(trx.at("A.Half").message,
              HasSubstr("in process " + std::to_string(starts.at(1).pid)));
}

TEST(Stress, SpreadsOneTestOverHostsAndEndsInTime) {
  const auto run = crowd("A.Meets=meet").run({"--stress=2", "--parallel=2"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(support::distinct(logged(*run.scratch, "start"), &support::LoggedStep::slot),
              SizeIs(2));
  EXPECT_THAT(crowd("A.Passes").run({"--stress=200ms"}).out, ContainsRegex("Stress: 0 of [1-9]"));
  EXPECT_EQ(crowd("A.Passes").run({"--stress=often"}).exit_code, 5);
  EXPECT_EQ(crowd("").run({"--stress=1h"}).exit_code, 8);
}

TEST(Stress, ShowsItsRunsAsProgressAndKeepsTheStackOfAHang) {
  const auto run = crowd("A.Fails=fail A.Hangs=pass_then_hang")
                       .env("MTP_PROGRESS_SILENCE_SECONDS", "1")
                       .run({"--stress=5", "--timeout=3s", "--report-trx"});
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(run.out, HasSubstr("running... 3 completed, 2 failed | active: A.Hangs"));
  EXPECT_THAT(Trx{run}.at("A.Hangs").stack, HasSubstr("TestBody"));
}

TEST(Stress, KeepsItsCountsWhenInterrupted) {
  const auto program = crowd("A.Half=fail_alternately");
  auto running = program.start({"--stress=1h", "--report-trx"});
  support::wait_until("a failure",
                      [&] { return running.out_so_far().find("failed in") != std::string::npos; });
  running.send(SIGINT);
  const auto run = running.wait();
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(Trx{run}.at("A.Half").message, ContainsRegex("failed [0-9]+ of [0-9]+ runs"));
}

}  // namespace
