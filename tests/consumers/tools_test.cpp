// Tools that run, watch or measure a test executable must see what they saw before.

#include <gmock/gmock.h>

#include <sstream>

#include "consumers/consumer.hpp"
#include "support/trx.hpp"

namespace consumers {
namespace {

namespace fs = std::filesystem;
using support::Arguments;
using support::Command;
using support::Finished;
using support::read_file;
using testing::HasSubstr;

const Arguments ways_to_run[] = {
    {},
    {"--dialect=framework", "--report-trx", "--crashdump", "--results-directory=TestResults"},
    {"--dialect=framework", "--in-process"}};

/// From `marker` to the end of each line that has it.
std::string lines_from(std::string_view marker, const std::string& text) {
  std::string found;
  std::istringstream lines{text};
  for (std::string line; std::getline(lines, line);) {
    if (const auto start = line.find(marker); start != std::string::npos) {
      found += line.substr(start) + "\n";
    }
  }
  return found;
}

void expect_same_sanitizer_reports(const Consumer& consumer) {
  struct Finding {
    std::string program;
    const char* filter;
    const char* marker;
    int platform_exit_code;
  };
  for (const Finding& finding : {
           Finding{"address", "Fault.UsesFreedMemory", "SUMMARY: AddressSanitizer", 7},
           Finding{"address", "Fault.Leaks", "LeakSanitizer: detected", 7},
           Finding{"thread", "Fault.Races", "WARNING: ThreadSanitizer: data race", 7},
           Finding{"undefined", "Fault.Overflows", "runtime error: signed integer overflow", 0},
       }) {
    SCOPED_TRACE(finding.filter);
    const auto run = [&](const char* variant, const char* filter, const Arguments& options) {
      return consumer.program(finding.program + variant).env("GTEST_FILTER", filter).run(options);
    };
    const Finished plain = run("_plain", finding.filter, {});
    ASSERT_THAT(plain.err, HasSubstr(finding.marker));
    for (const Arguments& options : ways_to_run) {
      SCOPED_TRACE(testing::PrintToString(options));
      const Finished faulty = run("", finding.filter, options);
      EXPECT_EQ(faulty.exit_code, plain.exit_code) << faulty;
      EXPECT_THAT(faulty.err, HasSubstr(finding.marker));
      const Finished clean = run("", "Clean*", options);
      EXPECT_EQ(clean.exit_code, 0);
      EXPECT_EQ(clean.err, run("_plain", "Clean*", {}).err);
    }
    const Finished platform = run("", finding.filter, {"--dialect=platform"});
    EXPECT_EQ(platform.exit_code, finding.platform_exit_code) << platform;
  }
}

/// Runs the clean tests, and returns their source with a count for each line.
using Measure = std::string (*)(const Consumer&, const std::string& program, const Arguments&);

std::string counts_by_gcov(const Consumer& consumer, const std::string& program,
                           const Arguments& options) {
  const fs::path data = consumer.build() / "CMakeFiles/coverage_object.dir/faults.cpp.gcda";
  fs::remove(data);
  must_succeed(consumer.program(program).env("GTEST_FILTER", "Clean*"), options);
  return must_succeed(Command{"gcov"}, {"--stdout", "--relative-only", "--source-prefix",
                                        support::source_directory(), data})
      .out;
}

std::string counts_by_llvm_cov(const Consumer& consumer, const std::string& program,
                               const Arguments& options) {
  Command tests = consumer.program(program);
  must_succeed(tests.env("GTEST_FILTER", "Clean*").env("LLVM_PROFILE_FILE", "%m.profraw"), options);
  const fs::path merged = tests.scratch() / "merged";
  must_succeed(Command{"llvm-profdata"},
               {"merge", "-o", merged, support::only_file_in(tests.scratch().path(), ".profraw")});
  return must_succeed(Command{"llvm-cov"}, {"show", tests.path(), "--instr-profile", merged}).out;
}

void expect_same_coverage(const Consumer& consumer, Measure measure) {
  const std::string plain = measure(consumer, "coverage_plain", {});
  ASSERT_THAT(plain, testing::ContainsRegex(" 7(\\*?: +[0-9]+:|\\|) +EXPECT_GT"));
  for (const Arguments& options : ways_to_run) {
    EXPECT_EQ(measure(consumer, "coverage", options), plain) << testing::PrintToString(options);
  }
}

void expect_same_valgrind_reports(const Consumer& consumer) {
  const auto run = [&](const char* program, Arguments arguments) {
    arguments.insert(arguments.begin(),
                     {"--error-exitcode=42", "--leak-check=full", consumer.build() / program});
    return Command{"valgrind"}.env("GTEST_FILTER", "*.UsesFreedMemory:*.Leaks").run(arguments);
  };
  const Finished plain = run("bare_plain", {});
  ASSERT_THAT(plain.err, HasSubstr("Invalid read"));
  for (const Arguments& options :
       {Arguments{}, Arguments{"--dialect=framework", "--report-trx", "--results-directory=."}}) {
    const Finished checked = run("bare", options);
    EXPECT_EQ(checked.exit_code, 42);
    for (const char* marker : {"ERROR SUMMARY", "definitely lost:", "possibly lost:"}) {
      EXPECT_EQ(lines_from(marker, checked.err), lines_from(marker, plain.err)) << checked;
    }
  }
}

TEST(Tools, GccsSanitizersGcovAndValgrindReportWhatTheyDid) {
  const Consumer consumer{"instrumented", {"-DCMAKE_CXX_COMPILER=g++"}};
  expect_same_sanitizer_reports(consumer);
  expect_same_coverage(consumer, counts_by_gcov);
  expect_same_valgrind_reports(consumer);
}

TEST(Tools, ClangsSanitizersAndLlvmCovReportWhatTheyDid) {
  const Consumer consumer{"instrumented", {"-DCMAKE_CXX_COMPILER=clang++"}};
  expect_same_sanitizer_reports(consumer);
  expect_same_coverage(consumer, counts_by_llvm_cov);
}

TEST(Tools, GdbStopsAtABreakpointInATest) {
  for (const char* run : {"run", "run --report-trx --crashdump --results-directory=."}) {
    const Finished gdb =
        Command{"gdb"}.run({"--batch", "--nx", "-iex", "set debuginfod enabled off", "-ex",
                            "break Math_Fails_Test::TestBody", "-ex", run, "-ex", "continue",
                            support::program_path("basic")});
    EXPECT_THAT(gdb.out, HasSubstr("Breakpoint 1, Math_Fails_Test::TestBody")) << gdb;
    EXPECT_THAT(gdb.out, testing::ContainsRegex("exited with code 0[12]"));
  }
}

TEST(Tools, MesonReadsEveryResultEvenAfterACrash) {
  const Command meson{"meson"};
  const support::Scratch& project = meson.scratch();
  for (const char* name : {"basic", "dying"}) fs::copy(support::program_path(name), project.path());
  project.write("meson.build", R"(project('consumer')
test('green', find_program('basic'), protocol: 'gtest', args: '--gtest_filter=*.Adds')
test('red', find_program('basic'), protocol: 'gtest')
test('dead', find_program('dying'), protocol: 'gtest', env: ['DIE_BY=exit_zero'])
)");
  must_succeed(meson, {"setup", "build"});
  const Finished run = meson.run({"test", "-C", "build"});
  EXPECT_THAT(run.out, testing::ContainsRegex("Ok: +1 ")) << run;
  EXPECT_THAT(run.out, testing::ContainsRegex("\nFail: +2 "));
  const std::string junit = read_file(project / "build/meson-logs/testlog.junit.xml");
  for (const char* text : {R"(name="Adds")", R"(name="Fails")", "code 0 in Dying.B"}) {
    EXPECT_THAT(junit, HasSubstr(text));
  }
}

TEST(Tools, BazelShardsAndKeepsTheEvidenceOfACrash) {
  const Command bazel{"bazel"};
  const support::Scratch& workspace = bazel.scratch();
  const support::Scratch outside;
  install_proctor(workspace / "proctor");
  for (const char* file : {"bazel/BUILD", "project/mytests.cpp"}) {
    fs::copy(support::source_directory() / "tests/consumers" / file, workspace.path());
  }
  workspace.write("WORKSPACE", "");
  Arguments arguments{"--batch",
                      "--host_jvm_args=-XX:TieredStopAtLevel=1",
                      "--output_user_root=" + (outside / "root").string(),
                      "test",
                      "--experimental_repository_disable_download",
                      "--cxxopt=-std=c++17",
                      "//:all"};
  // Stand-ins for what Bazel would download.
  outside.write("rules_cc/cc/BUILD", "");
  outside.write("rules_cc/cc/defs.bzl",
                "cc_binary = native.cc_binary\ncc_import = native.cc_import\n"
                "cc_library = native.cc_library\ncc_test = native.cc_test\n"
                "cc_toolchain = native.cc_toolchain\n"
                "cc_toolchain_suite = native.cc_toolchain_suite\n");
  outside.write("rules_java/java/BUILD", "");
  outside.write("rules_java/java/defs.bzl",
                "java_binary = native.java_binary\njava_import = native.java_import\n"
                "java_library = native.java_library\njava_runtime = native.java_runtime\n"
                "java_toolchain = native.java_toolchain\n");
  outside.write("remote_coverage_tools/BUILD",
                R"(package(default_visibility = ["//visibility:public"])
filegroup(name = "coverage_report_generator")
filegroup(name = "lcov_merger")
)");
  for (const std::string name : {"rules_cc", "rules_java", "remote_coverage_tools"}) {
    outside.write(name + "/WORKSPACE", "");
    arguments.push_back("--override_repository=" + name + "=" + (outside / name).string());
  }

  const Finished run = bazel.run(arguments);
  ASSERT_THAT(run.out, testing::ContainsRegex("//:sharded +PASSED")) << run;
  EXPECT_THAT(run.out, testing::ContainsRegex("//:crashing +FAILED"));
  const fs::path logs = workspace / "bazel-testlogs";
  std::string shards;
  for (const fs::path& shard : support::files_in(logs / "sharded")) {
    shards += lines_from("<testcase", read_file(shard / "test.xml"));
  }
  EXPECT_EQ(std::count(shards.begin(), shards.end(), '\n'), 20);
  EXPECT_THAT(read_file(logs / "crashing/test.xml"), HasSubstr("SIGABRT"));
  EXPECT_THAT(read_file(logs / "crashing/test.xml"), HasSubstr(R"(name="Opens")"));
  EXPECT_THAT(read_file(logs / "crashing/test.outputs_manifest/MANIFEST"), HasSubstr(".trx"));
}

}  // namespace
}  // namespace consumers
