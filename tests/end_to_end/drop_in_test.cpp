// The same tests, linked with GoogleTest's `main` and with Proctor's, must behave alike.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/stat.h>
#include <unistd.h>

#include <regex>
#include <sstream>

#include "support/trx.hpp"
#include "support/verdicts.hpp"

namespace drop_in {
namespace {

using support::Arguments;
using support::Finished;
using support::Program;
using testing::HasSubstr;

struct Use {
  const char* name;
  /// Separated by spaces. Those that do not start with a dash are variables.
  const char* words;
  int platform_exit_code = 2;
  const char* program = "habits";
};

void PrintTo(const Use& use, std::ostream* stream) { *stream << use.words; }

constexpr Use uses[] = {
    {"nothing", ""},
    {"filter", "--gtest_filter=Usual.*-*.Fails:*.Throws", 0},
    {"filter_variable", "GTEST_FILTER=*.Passes", 0},
    {"flag_over_variable", "GTEST_FILTER=*.Passes --gtest_filter=*.Fails"},
    {"empty_filter", "--gtest_filter=", 8},
    {"bazel_filter", "TESTBRIDGE_TEST_ONLY=Last.*", 0},
    {"disabled", "--gtest_also_run_disabled_tests"},
    {"disabled_variable", "GTEST_ALSO_RUN_DISABLED_TESTS=1"},
    {"repeat", "--gtest_repeat=2 --gtest_recreate_environments_when_repeating"},
    {"repeat_variable", "GTEST_REPEAT=2 GTEST_RECREATE_ENVIRONMENTS_WHEN_REPEATING=1"},
    {"shuffle", "--gtest_shuffle --gtest_random_seed=7 --gtest_repeat=2"},
    {"shuffle_variable", "GTEST_SHUFFLE=false GTEST_RANDOM_SEED=8"},
    {"fail_fast", "--gtest_fail_fast"},
    {"fail_fast_variable", "GTEST_FAIL_FAST=1"},
    {"bazel_fail_fast", "TESTBRIDGE_TEST_RUNNER_FAIL_FAST=1"},
    {"shard", "GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=0"},
    {"empty_shard", "GTEST_TOTAL_SHARDS=90 GTEST_SHARD_INDEX=89", 0},
    {"flag_file", "--gtest_flagfile=flags", 0},
    {"flag_file_variable", "GTEST_FLAGFILE=flags"},
    {"colour", "--gtest_color=yes"},
    {"colour_variable", "GTEST_COLOR=yes"},
    {"brief", "--gtest_brief"},
    {"brief_variable", "GTEST_BRIEF=1"},
    {"terse", "--gtest_print_time=0 --gtest_print_utf8=0 --gtest_stack_trace_depth=0"},
    {"terse_variable", "GTEST_PRINT_TIME=0 GTEST_PRINT_UTF8=0 GTEST_STACK_TRACE_DEPTH=0"},
    {"threadsafe", "--gtest_death_test_style=threadsafe"},
    {"threadsafe_variable", "GTEST_DEATH_TEST_STYLE=threadsafe GTEST_DEATH_TEST_USE_FORK=1"},
    {"use_fork", "--gtest_death_test_style=threadsafe --gtest_death_test_use_fork"},
    {"mock_flags", "--gmock_default_mock_behavior=2 --gmock_catch_leaked_mocks=0"},
    {"quiet_mocks", "--gmock_verbose=error"},
    {"forks", "--gtest_filter=Habit.Forks:Habit.ForksAChildThatCrashes:Last.*", 0},
    {"forked_child_returns", "--gtest_filter=Habit.ForksAChildThatReturns:Last.*", 0},
    {"reads_input", "--gtest_filter=Habit.ReadsStandardInput", 0},
    {"changes_directory",
     "--gtest_filter=Habit.ChangesDirectory:*Death*.Aborts:Last.* "
     "--gtest_death_test_style=threadsafe",
     0},
    {"closes_descriptors", "--gtest_filter=Habit.ClosesDescriptors:Last.*", 0},
    {"captures_output", "--gtest_filter=Habit.CapturesOutput:Last.*", 0},
    {"handles_signals", "--gtest_filter=Habit.HandlesSignals:Last.*", 0},
    {"early_thread", "EARLY_THREAD=1 --gtest_filter=Habit.UsesAnEarlyThread", 0},
    {"main_with_run", "STYLE=run --port=80 --gtest_death_test_style=threadsafe", 2, "own_main"},
    {"main_with_run_alone", "STYLE=alone --port=80 --gtest_filter=*Flag", 0, "own_main"},
    {"main_with_init", "STYLE=init --port=80 --gtest_death_test_style=threadsafe", 2, "own_main"},
};

/// These leave no verdicts on GoogleTest's console to compare with.
constexpr Use unfinished_uses[] = {
    {"uncaught", "--gtest_catch_exceptions=0 --gtest_filter=Usual.*", 7},
    {"uncaught_variable", "GTEST_CATCH_EXCEPTIONS=0 GTEST_FILTER=Usual.*", 7},
    {"throws_on_failure", "--gtest_throw_on_failure --gtest_filter=Usual.*", 7},
    {"throws_on_failure_variable", "GTEST_THROW_ON_FAILURE=1 GTEST_FILTER=Usual.*", 7},
    {"breaks", "--gtest_break_on_failure --gtest_filter=Usual.*", -1},
    {"breaks_variable", "GTEST_BREAK_ON_FAILURE=1 GTEST_FILTER=Usual.*", -1},
    {"bad_shard", "GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=2", 7},
    {"lists", "--gtest_list_tests", 0},
    {"no_iteration", "--gtest_repeat=0", 8},
    {"closes_streams", "--gtest_filter=Habit.ClosesStandardStreams:Last.*", 0},
    {"redirects_output", "--gtest_filter=Habit.RedirectsOutputForGood:Last.*", 0},
};

Finished launch(const Use& use, const std::string& variant, Arguments arguments = {}) {
  Program program{use.program + variant};
  program.input("typed\n").scratch().write("flags", "--gtest_filter=*.Passes\n--gtest_repeat=2\n");
  // The lowest in rank of GoogleTest's filters.
  program.env("TESTBRIDGE_TEST_ONLY", "-Habit.*");
  const bool is_platform = !arguments.empty() && arguments.front() == "--report-trx";
  Arguments own;
  std::istringstream words{use.words};
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    if (word.starts_with("--port") && is_platform) {
      own = {"--", word};
    } else if (word.starts_with('-')) {
      arguments.push_back(word);
    } else {
      program.env(word.substr(0, equals), word.substr(equals + 1));
    }
  }
  arguments.insert(arguments.end(), own.begin(), own.end());
  return program.run(arguments);
}

std::string without_times(const std::string& console) {
  static const std::regex time{"\\([0-9]+ ms"};
  return std::regex_replace(console, time, "(0 ms");
}

const Arguments with_evidence{"--dialect=framework", "--report-trx", "--crashdump"};

void expect_same_console(const Finished& run, const Finished& plain) {
  EXPECT_EQ(without_times(run.out), without_times(plain.out));
  EXPECT_EQ(run.exit_code, plain.exit_code) << run;
  EXPECT_EQ(run.signal, plain.signal);
}

using FinishedRun = testing::TestWithParam<Use>;

TEST_P(FinishedRun, HasGoogleTestsConsoleInTheFrameworkDialect) {
  const Finished plain = launch(GetParam(), "_plain");
  ASSERT_EQ(plain.exit_code, GetParam().platform_exit_code == 2 ? 1 : 0) << plain;
  std::vector<Arguments> ways{{}, with_evidence, {"--dialect=framework", "--in-process"}};
  if (GetParam().name == std::string_view{"closes_descriptors"}) ways.pop_back();
  for (const Arguments& options : ways) {
    SCOPED_TRACE(testing::PrintToString(options));
    const Finished run = launch(GetParam(), "", options);
    expect_same_console(run, plain);
    EXPECT_EQ(run.err, plain.err);
  }
}

TEST_P(FinishedRun, HasGoogleTestsVerdictsInThePlatformDialect) {
  const std::string readable = GetParam().words + std::string{" --gtest_brief=0 --gtest_color=no"};
  Use use = GetParam();
  use.words = readable.c_str();
  support::Verdicts expected = verdicts_on_console(launch(use, "_plain"));
  // The console has the forked copy's verdicts too.
  if (use.name == std::string_view{"forked_child_returns"}) expected.resize(2);

  const Finished run = launch(GetParam(), "", {"--report-trx", "--crashdump"});
  EXPECT_EQ(run.exit_code, use.platform_exit_code) << run;
  EXPECT_EQ(verdicts_in_report(run, expected), expected);
  EXPECT_THAT(support::files_in(run.results(), ".dmp"), testing::IsEmpty());
}

using UnfinishedRun = testing::TestWithParam<Use>;

TEST_P(UnfinishedRun, EndsAsUnderGoogleTestsMain) {
  const Finished plain = launch(GetParam(), "_plain");
  for (const Arguments& options : {Arguments{}, with_evidence}) {
    const Finished run = launch(GetParam(), "", options);
    expect_same_console(run, plain);
    EXPECT_THAT(run.err, HasSubstr(plain.err));
  }
  const Finished run = launch(GetParam(), "", {"--report-trx"});
  EXPECT_EQ(run.exit_code, GetParam().platform_exit_code) << run;
}

const auto name_of_use = [](const auto& row) { return row.param.name; };
INSTANTIATE_TEST_SUITE_P(DropIn, FinishedRun, testing::ValuesIn(uses), name_of_use);
INSTANTIATE_TEST_SUITE_P(DropIn, UnfinishedRun, testing::ValuesIn(unfinished_uses), name_of_use);

TEST(DropIn, AChildOutlivesARunOfTheFrameworkDialectOnly) {
  for (const Arguments& options : {Arguments{}, with_evidence, Arguments{"--report-trx"}}) {
    Program program{"habits"};
    const auto release = program.scratch() / "release";
    ASSERT_EQ(::mkfifo(release.c_str(), 0600), 0);
    const Finished run = program.env("GTEST_FILTER", "Habit.LeavesAChild").run(options);
    EXPECT_EQ(run.exit_code, 0) << run;
    const int child = std::stoi(support::read_file(program.scratch() / "child"));
    EXPECT_EQ(support::is_running(child), options != Arguments{"--report-trx"});
    const int writer = ::open(release.c_str(), O_RDWR);
    support::wait_until("the child ends", [&] { return !support::is_running(child); });
    ::close(writer);
  }
}

TEST(DropIn, ARunInOneProcessFailsWhenATestClosesItsDescriptors) {
  Program program{"habits"};
  program.env("GTEST_FILTER", "Habit.ClosesDescriptors");
  const Finished bare = program.run({"--in-process", "--dialect=framework"});
  EXPECT_EQ(bare.exit_code, 1);
  EXPECT_THAT(bare.err, HasSubstr("a test has closed descriptors"));
  const Finished reported = program.run({"--in-process", "--report-trx"});
  EXPECT_EQ(reported.exit_code, 1);
  EXPECT_EQ(support::Trx{reported}.outcome, "Failed");
}

TEST(DropIn, ColoursATerminalAlsoWhenOutputIsCaptured) {
  const auto on_terminal = [](const char* name, const std::string& options) {
    const std::string command = support::program_path(name).string() + " " + options;
    return support::Command{"script"}
        .env("TERM", "xterm")
        .env("GTEST_FILTER", "Usual.*:Last.*")
        .run({"--quiet", "--return", "--command", command, "/dev/null"});
  };
  const Finished plain = on_terminal("habits_plain", "");
  ASSERT_THAT(plain.out, HasSubstr("\x1b[0;32m"));
  expect_same_console(on_terminal("habits", ""), plain);
  expect_same_console(
      on_terminal("habits", "--dialect=framework --report-trx --results-directory=."), plain);
}

TEST(DropIn, KeepsBazelsMarkerFiles) {
  for (const char* dialect : {"--dialect=framework", "--dialect=platform"}) {
    for (const std::string death : {"", "exit"}) {
      const Finished run = Program{"habits"}
                               .env("DIE_BY", death)
                               .env("TEST_PREMATURE_EXIT_FILE", "premature")
                               .env("GTEST_SHARD_STATUS_FILE", "sharded")
                               .run({dialect, "--gtest_filter=Properties.*"});
      EXPECT_EQ(std::filesystem::exists(*run.scratch / "premature"), !death.empty());
      EXPECT_TRUE(std::filesystem::exists(*run.scratch / "sharded"));
    }
  }
}

TEST(DropIn, StreamsResultsOnce) {
  const int server = ::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  ASSERT_EQ(::bind(server, reinterpret_cast<sockaddr*>(&address), size), 0);
  ::getsockname(server, reinterpret_cast<sockaddr*>(&address), &size);
  ::listen(server, 4);
  const std::string target = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));

  for (const char* dialect : {"--dialect=framework", "--dialect=platform"}) {
    Program{"habits"}.run({dialect, "--gtest_filter=Last.*", "--gtest_stream_result_to=" + target});
    const int client = ::accept(server, nullptr, nullptr);
    std::string events(4096, '\0');
    ASSERT_GT(::recv(client, events.data(), events.size(), MSG_WAITALL), 0);
    EXPECT_THAT(events, HasSubstr("event=TestStart&name=Passes\nevent=TestEnd&passed=1"));
    EXPECT_EQ(::accept(server, nullptr, nullptr), -1);
    ::close(client);
  }
  ::close(server);
}

TEST(DropIn, HelpStartsWithGoogleTestsOwn) {
  for (const std::string name : {"habits", "own_main"}) {
    const Finished run = Program{name}.run({"--help"});
    const std::string plain = Program{name + "_plain"}.run({"--help"}).out;
    EXPECT_THAT(run.out, testing::StartsWith(plain.substr(0, plain.find("main releases"))));
    EXPECT_THAT(run.out, HasSubstr("--report-trx"));
    EXPECT_EQ(run.exit_code, 0);
  }
}

TEST(DropIn, OnlyWhatPrecedesTheSplitRunsTwiceForAnExecutedHost) {
  const Finished plain = Program{"own_main_plain"}.run({"--port=80", "--gtest_filter=*Flag"});
  for (const std::string style : {"init", "run"}) {
    Program program{"own_main"};
    program.scratch().write("testconfig.json", R"({"environmentVariables": {"TZ": "UTC"}})");
    const Finished run = program.env("STYLE", style).run({"--port=80", "--gtest_filter=*Flag"});
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_EQ(without_times(run.out),
              (style == "run" ? "main acquires\n" : "") + without_times(plain.out));
  }
}

TEST(DropIn, AMisspeltFlagIsAnErrorWithAnyMain) {
  for (const char* style : {"run", "alone", "init"}) {
    const Finished run = Program{"own_main"}.env("STYLE", style).run({"--gtest_filtr=Own.*"});
    EXPECT_EQ(run.exit_code, 5) << style << run;
    EXPECT_THAT(run.err, HasSubstr("--gtest_filter"));
  }
}

}  // namespace
}  // namespace drop_in
