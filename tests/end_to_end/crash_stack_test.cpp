// The stack of a crash, on the console, in the reports and in gdb.

#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>

#include "support/crash_scene.hpp"

namespace {

using support::CrashScene;
using support::marked_line;
using support::Program;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// A pattern for the rest of a frame's line, as the console, the TRX or gdb writes it.
std::string frame_at(const std::string& function, std::string_view mark) {
  return function + "[^\n]*crash_scenes.cpp:(line )?" + marked_line(mark) + "(\n|$)";
}

struct Crash {
  const char* name;
  const char* program;
  const char* scene;
  const char* function;
  const char* mark;
  const char* cause = "SIGSEGV";
};

void PrintTo(const Crash& crash, std::ostream* stream) { *stream << crash.name; }

constexpr const char* optimised = "crash_scenes_optimised";
constexpr Crash crashes[] = {
    {"abort", optimised, "Aborts", "TestBody", "abort", "SIGABRT|Sanitizer"},
    {"null_call", optimised, "CallsNull", "TestBody", "null"},
    {"large_frame", optimised, "HasALargeFrame", "scene::fault", "fault"},
    {"thread", optimised, "FaultsInAThread", "operator", "thread"},
    {"two_threads", optimised, "FaultsInTwoThreads", "scene::fault", "fault"},
    {"exception", optimised, "ThrowsInAThread", "operator", "throw", "SIGABRT"},
    {"at_exit", optimised, "FaultsAtExit", "operator", "exit"},
    {"address", "crash_scenes_asan", "UsesFreedMemory", "TestBody", "freed", "use-after-free"},
    {"address_fault", "crash_scenes_asan", "Faults", "TestBody", "test", "AddressSanitizer: SEGV"},
    {"undefined", "crash_scenes_ubsan", "OverflowsAnInteger", "TestBody", "integer", "sanitizer"},
    {"race", "crash_scenes_tsan", "Races", "TestBody", "race", "data race"},
};

using CrashStack = testing::TestWithParam<Crash>;

TEST_P(CrashStack, IsTheSameOnTheConsoleInTheReportAndInGdb) {
  const Crash& crash = GetParam();
  REQUIRE_PROGRAM(crash.program);
  const CrashScene scene{Program{crash.program}
                             .env("UBSAN_OPTIONS", "halt_on_error=1")
                             .env("TSAN_OPTIONS", "halt_on_error=1"),
                         crash.scene};
  const auto has_frame = ContainsRegex(frame_at(crash.function, crash.mark));

  EXPECT_EQ(scene.run.exit_code, 7) << scene.run;
  // In a build with a sanitizer, that reports a fault in the signal's place.
  EXPECT_THAT(scene.failure().message, ContainsRegex(crash.cause + std::string{"|: SEGV"}));
  EXPECT_THAT(scene.run.out, ContainsRegex("    at [^\n]*" + frame_at(crash.function, crash.mark)));
  EXPECT_THAT(scene.failure().stack,
              AllOf(has_frame, Not(ContainsRegex("proctor::|testing::|std::thread|__sanitizer"))));
  EXPECT_THAT(scene.debug({"backtrace"}), has_frame);
}

INSTANTIATE_TEST_SUITE_P(Each, CrashStack, testing::ValuesIn(crashes),
                         [](const auto& row) { return row.param.name; });

TEST(CrashFrames, RunFromTheInlinedFaultToTheTest) {
  const CrashScene scene{Program{optimised}, "Faults"};
  EXPECT_THAT(scene.run.out,
              ContainsRegex(frame_at(R"(    at scene::poke\(int\*\) \[inlined\] in /)", "poke") +
                            frame_at(R"(    at scene::fault\(\) in /)", "fault") +
                            frame_at(R"(    at Scene_Faults_Test::TestBody\(\) in /)", "test") +
                            "  (Run it again|Error output)"));
  EXPECT_THAT(scene.debug({"backtrace"}),
              ContainsRegex(frame_at("#0 [^\n]*scene::poke", "poke") +
                            frame_at("#1 [^\n]*scene::fault", "fault") + frame_at("#2 ", "test")));
}

TEST(CrashFrames, OfAnOverflowAreItsTwoEndsInAnyThread) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer itself fails on a stack this deep";
#endif
  for (const char* name : {"OverflowsTheStack", "OverflowsTheStackOfAThread"}) {
    const CrashScene scene{Program{optimised}, name};
    const std::string& stack = scene.failure().stack;
    EXPECT_THAT(stack, ContainsRegex("scene::recurse.*more times.*frames left out.*TestBody"));
    EXPECT_LT(std::ranges::count(stack, '\n'), 12) << stack;
    EXPECT_THAT(scene.debug({"backtrace 3"}), ContainsRegex("#2 [^\n]*scene::recurse"));
  }
}

TEST(CrashFrames, OfAStaticInitialiserBelongToTheStartUp) {
  const CrashScene scene{Program{"crash_scenes"}.env("SCENE_FAULTS_AT_START", "1"), "Passes"};
  EXPECT_EQ(scene.run.exit_code, 7);
  EXPECT_THAT(scene.failure().name, HasSubstr("start-up"));
  EXPECT_THAT(scene.failure().stack, ContainsRegex(frame_at("operator", "start")));
  EXPECT_THAT(scene.debug({"backtrace"}), ContainsRegex(frame_at("operator", "start")));
}

TEST(CrashFrames, OfAStrippedProgramHaveOffsetsThatGiveTheLine) {
  const support::Scratch place;
  const auto original = support::program_path(optimised);
  ASSERT_EQ(support::Command{"strip"}.run({original, "-o", place / "bare"}).exit_code, 0);
  support::Command bare{place / "bare"};
  const CrashScene scene{bare, "Faults", {"--crashdump", "--results-directory=TestResults"}};

  const std::string& stack = scene.failure().stack;
  const auto offset = stack.find("bare+0x");
  ASSERT_NE(offset, std::string::npos) << stack;
  const std::string address = stack.substr(offset + 5, stack.find('\n', offset) - offset - 5);
  EXPECT_THAT(support::Command{"addr2line"}.run({"-e", original, address}).out,
              HasSubstr("crash_scenes.cpp:" + marked_line("poke")));
}

TEST(CrashInAThread, IsNotOutrunByTheEndOfItsTest) {
  const CrashScene scene{Program{optimised}, "ReturnsWhileAThreadFaults:*.FaultsWithSecrets"};
  EXPECT_EQ(scene.run.exit_code, 7) << scene.run;
  EXPECT_EQ(scene.failure().name, "Scene.ReturnsWhileAThreadFaults");
  EXPECT_THAT(scene.failure().stack, ContainsRegex(frame_at("scene::poke", "poke")));
}

TEST(CrashInAThread, IsNotOutrunByTheEndOfTheProcess) {
  const CrashScene scene{Program{optimised}, "ExitsWhileAThreadFaults"};
  EXPECT_EQ(scene.run.exit_code, 7) << scene.run;
  EXPECT_THAT(scene.failure().name, HasSubstr("exit"));
}

TEST(CrashHandler, LeavesThreadsAndDeathTestsAsTheyWereAndWritesNothing) {
  const CrashScene scene{Program{"crash_scenes"}, "EndsThreadsInEveryWay:SceneDeathTest.*"};
  EXPECT_EQ(scene.run.exit_code, 0) << scene.run;
  EXPECT_EQ(scene.trx.names_with("Passed").size(), 2);
  EXPECT_THAT(support::files_in(scene.run.results()), testing::ElementsAre(scene.trx.path));
}

TEST(CrashHandler, HoldsTheHostForEveryFault) {
  for (const int signal : {SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS}) {
    const CrashScene scene{Program{"crash_scenes"}.env("SCENE_SIGNAL", std::to_string(signal)),
                           "Raises"};
    EXPECT_THAT(scene.failure().stack, HasSubstr("Scene_Raises_Test::TestBody")) << signal;
  }
}

TEST(CrashReport, HasEveryThreadAsJsonAndAloneWritesNoDump) {
  for (const char* option : {"--crash-report", "--crash-report-if-supported"}) {
    const CrashScene scene{Program{"crash_scenes"}, "FaultsAmongManyThreads", {option}};
    const std::string query = R"([.schemaVersion, .threads[0].name,
        ([.threads[] | select(.crashed)] | length),
        (.threads[0].frames[0] | .function, .inlined, .line),
        ([.threads[] | select(any(.frames[]; .function // "" | startswith("scene::idle")))] | length)])";
    EXPECT_EQ(support::Command{"jq"}.run({"-c", query, scene.file(".dmp.crashreport.json")}).out,
              R"json([1,"the \"culprit\"",1,"scene::poke(int*)",true,)json" + marked_line("poke") +
                  ",200]\n");
    EXPECT_THAT(support::files_in(scene.run.results(), ".dmp"), testing::IsEmpty());
  }
}

}  // namespace
