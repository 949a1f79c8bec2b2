// Times Proctor and its peers in turn, and prints their ratios. Arguments name the groups to run.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string_view>

#include "measure.hpp"
#include "support/scratch.hpp"

namespace {

using Words = std::vector<std::string>;

constexpr int many = 100'000;
constexpr int short_rounds = 301;
constexpr int long_rounds = 7;

Launch launch(std::string_view program, int tests, Words arguments) {
  arguments.insert(arguments.begin(), fmt::format("./{}", program));
  return {std::move(arguments), {fmt::format("TESTS={}", tests)}};
}
Launch plain(int tests, Words arguments = {}) {
  return launch("many_tests_plain", tests, std::move(arguments));
}
Launch proctor(int tests, Words arguments = {}) {
  return launch("many_tests", tests, std::move(arguments));
}
Launch with(Launch launch, std::string variable, int exit_code = 0) {
  launch.environment.push_back(std::move(variable));
  launch.exit_code = exit_code;
  return launch;
}

Launch plain_xml(int tests) { return plain(tests, {"--gtest_brief=1", "--gtest_output=xml"}); }
Launch supervised(int tests) { return proctor(tests, {"--report-trx", "--crashdump"}); }

void print_row(std::string_view what, std::array<double, 2> values, std::string_view unit,
               std::string_view result, std::string_view target, bool is_met) {
  fmt::print("{:<46} {:>9.2f} {:>9.2f} {:<4} {:>9} {:>9} {}\n", what, values[0], values[1], unit,
             result, target, is_met ? "" : "MISSED");
  std::fflush(stdout);
}

void print_ratio(std::string_view what, double peer, double own, std::string_view unit,
                 double target) {
  print_row(what, {peer, own}, unit, fmt::format("{:.2f}x", own / peer), fmt::format("{}x", target),
            own / peer <= target);
}

void compare_ratio(std::string_view what, const Launch& peer, const Launch& own, double target) {
  const auto times = median_times({peer, own}, long_rounds);
  print_ratio(what, times[0], times[1], "ms", target);
}

void print_excess(std::string_view what, std::array<double, 2> values, std::string_view unit,
                  double target) {
  const double excess = values[1] - values[0];
  print_row(what, values, unit, fmt::format("{:+.2f} {}", excess, unit),
            fmt::format("{:+} {}", target, unit), excess <= target);
}

void compare_excess(std::string_view what, const Launch& peer, const Launch& own, double target) {
  const auto times = median_times({peer, own}, short_rounds);
  print_excess(what, {times[0], times[1]}, "ms", target);
}

void trx() {
  compare_excess("TRX and dumps, 1 test", plain_xml(1), supervised(1), 2);
  compare_ratio("TRX and dumps, 100,000 tests", plain_xml(many), supervised(many), 0.4);
  print_ratio("  peak memory, controller plus host", peak_memory(plain_xml(many)),
              peak_memory(supervised(many)), "MiB", 1);
}

void formats() {
  const Launch all =
      proctor(many, {"--report-trx", "--report-junit", "--report-ctrf", "--report-html"});
  compare_ratio("Four reports, 100,000 tests", plain_xml(many), all, 1);
  const double memory = peak_memory(all);
  print_row("  peak memory, controller plus host", {peak_memory(plain_xml(many)), memory}, "MiB",
            "", "150 MiB", memory < 150);
}

void noisy() {
  compare_ratio("TRX and dumps, 100,000 that print, 10% fail", with(plain_xml(many), "NOISY=1", 1),
                with(supervised(many), "NOISY=1", 2), 1);
}

void scale() {
  const auto times =
      median_times({supervised(many), with(plain(many), "REGISTER_ONLY=1"), supervised(10 * many),
                    with(plain(10 * many), "REGISTER_ONLY=1")},
                   3);
  print_ratio("100,000 to 1,000,000 tests, less registration", times[0] - times[1],
              times[2] - times[3], "ms", 12);
}

void no_option() {
  compare_excess("No option, 1 test", plain(1), proctor(1), 1);
  compare_ratio("No option, 100,000 tests", plain(many), proctor(many), 1.1);
}

void selection() {
  compare_ratio("JSON listing, 100,000 tests",
                plain(many, {"--gtest_list_tests", "--gtest_output=json"}),
                proctor(many, {"--list-tests", "json"}), 0.5);
  {
    std::ofstream uids{"half.rsp"};
    uids << "--filter-uid\n";
    for (int test = 0; test < many; test += 2) {
      uids << fmt::format("Suite{}.Test{}\n", test / 100, test % 100);
    }
  }
  compare_ratio("All 100,000 tests to 50,000 by uid", proctor(many, {"--dialect", "platform"}),
                proctor(many, {"@half.rsp"}), 1.2);
}

/// Runs each test in a launch of its own, with the commands that `gtest_discover_tests` writes.
Launch ctest(int tests) {
  std::ofstream list{"CTestTestfile.cmake"};
  for (int test = 0; test < tests; ++test) {
    list << fmt::format(
        "add_test({0} ./many_tests_plain --gtest_filter={0} --gtest_also_run_disabled_tests)\n",
        fmt::format("Suite{}.Test{}", test / 100, test % 100));
  }
  return {{"ctest", "-j2"}, {fmt::format("TESTS={}", tests)}};
}

void isolation() {
  const auto isolated = [](int tests) {
    return proctor(tests, {"--parallel=2", "--isolation=test", "--report-trx"});
  };
  const auto times = median_times({ctest(2000), isolated(2000), isolated(20'000)}, 3);
  print_ratio("A process for each of 2,000 tests", times[0], times[1], "ms", 0.1);
  print_ratio("  2,000 to 20,000 tests", times[1], times[2], "ms", 20);
}

void parallel() {
  compare_ratio("Serial to 2 hosts, 100,000 tests", proctor(many, {"--report-trx"}),
                proctor(many, {"--report-trx", "--parallel=2"}), 1);
  const auto times =
      median_times({with(proctor(200, {"--report-trx"}), "UNEVEN=1"),
                    with(proctor(200, {"--report-trx", "--parallel=2"}), "UNEVEN=1")},
                   1);
  print_ratio("Serial to 2 hosts, 200 uneven tests", times[0], times[1], "ms", 0.55);
}

/// JUnit reports of 10,000 tests each, of which one in a hundred fails.
Words junit_reports(int count) {
  Words files;
  for (int report = 0; report < count; ++report) {
    std::ofstream file{files.emplace_back(fmt::format("part{}.xml", report))};
    file << "<testsuites>\n";
    for (int suite = 0; suite < 100; ++suite) {
      const std::string name = fmt::format("Part{}Suite{}", report, suite);
      file << fmt::format(R"(<testsuite name="{}" tests="100" failures="1" time="1.2">)", name);
      for (int test = 0; test < 100; ++test) {
        file << fmt::format(R"(<testcase name="Test{}" classname="{}" time="0.012"{})", test, name,
                            test > 0 ? "/>\n" : "><failure>4 is not 5</failure></testcase>\n");
      }
      file << "</testsuite>\n";
    }
    file << "</testsuites>\n";
  }
  return files;
}

Launch merging(Words command, int reports) {
  std::ranges::move(junit_reports(reports), std::back_inserter(command));
  return {std::move(command)};
}
Launch own_merge(int reports) {
  return merging({PROCTOR_COMMAND, "merge", "--output", "own.xml"}, reports);
}

void merge() {
  const auto peer_path = support::source_directory() / "tests/node_modules/.bin/jrm";
  const Usage peer = run_once(
      with(merging({peer_path, "peer.xml"}, 100), "NODE_OPTIONS=--max-old-space-size=12000"));
  const Usage own = run_once(own_merge(100));
  print_ratio("Merging 100 reports of 10,000 tests", peer.milliseconds, own.milliseconds, "ms",
              0.5);
  print_ratio("  peak memory", peer.mebibytes, own.mebibytes, "MiB", 0.5);
}

void merge_scale() {
  const auto times = median_times({own_merge(10), own_merge(100)}, 3);
  print_ratio("Merging 10 to 100 reports", times[0], times[1], "ms", 12);
}

void print_size(std::string_view what, const char* file, double target) {
  const double size = static_cast<double>(std::filesystem::file_size(file)) / 1e6;
  print_row(what, {0, size}, "MB", "", fmt::format("{} MB", target), size < target);
}

void history() {
  const Launch without = proctor(many, {"--dialect=platform"});
  compare_ratio("Recording 100,000 results", without, proctor(many, {"--history=large.db"}), 1.5);
  const Launch anew{{"sh", "-c", "rm -f new.db; exec ./many_tests --history=new.db"},
                    without.environment};
  compare_ratio("  in a new file", without, anew, 1.5);

  constexpr int tests = 10'000;
  static_cast<void>(median_times({proctor(tests, {"--history=long.db"})}, 200));
  print_size("200 runs of 10,000 tests", "long.db", 50);
  // The peer records as much, so that the difference is the labelling.
  const auto times = median_times({proctor(tests, {"--history=long.db"}),
                                   with(proctor(tests, {"--history=long.db"}), "BROKEN=1", 2)},
                                  3 * long_rounds);
  const double excess = times[1] - times[0];
  print_row("  100 failures with their labels", {times[0], times[1]}, "ms",
            fmt::format("{:+.1f} ms", excess), "+50 ms", excess < 50);
}

void frameworks() {
  constexpr int tests = 10'000;
  const std::tuple<std::string, Words, double> peers[] = {
      {"catch2", {"--reporter", "junit", "--out", "own.xml"}, 0.45},
      {"catch2_v3", {"--reporter", "junit", "--out", "own.xml"}, 0.45},
      {"doctest", {"--reporters=junit", "--out=own.xml"}, 0.65},
      {"boost_test", {"--logger=JUNIT,all,own.xml"}, 1.2}};
  for (const auto& [framework, junit, target] : peers) {
    const std::string program = "many_" + framework;
    for (const std::string& file : {program, program + "_plain"}) {
      std::filesystem::copy_file(std::filesystem::path{PROGRAM_DIRECTORY} / file, file);
    }
    const Words options{"--report-trx", "--crashdump"};
    const auto times =
        median_times({launch(program + "_plain", tests, junit), launch(program, tests, options),
                      launch(program, many, options)},
                     long_rounds);
    print_ratio(framework + ", TRX and dumps, 10,000 tests", times[0], times[1], "ms", target);
    print_ratio("  10,000 to 100,000 tests", times[1], times[2], "ms", 12);
  }
}

double stripped_megabytes(const std::string& program) {
  static_cast<void>(run_once({{"strip", "-o", "stripped", program}}));
  return static_cast<double>(std::filesystem::file_size("stripped")) / 1e6;
}

/// The build's own command to link `program`, without the time that Ninja takes to start.
Launch relink(const std::string& program) {
  const std::string build = support::build_directory();
  static_cast<void>(run_once({{"ninja", "-C", build, "-t", "commands", "-s", program}}));
  return {{"env", "-C", build, "sh", "-c", support::read_file("stdout")}};
}

void linking() {
  const std::array sizes{stripped_megabytes("many_tests_plain"), stripped_megabytes("many_tests")};
  print_excess("Stripped executable", sizes, "MB", 3);
  const auto times = median_times(
      {relink("tests/benchmarks/many_tests_plain"), relink("tests/benchmarks/many_tests")},
      long_rounds);
  print_excess("Relink", {times[0], times[1]}, "ms", 300);
}

struct Group {
  std::string_view name;
  void (*run)();
};
constexpr Group groups[] = {{"trx", trx},
                            {"formats", formats},
                            {"noisy", noisy},
                            {"scale", scale},
                            {"no-option", no_option},
                            {"selection", selection},
                            {"isolation", isolation},
                            {"parallel", parallel},
                            {"history", history},
                            {"frameworks", frameworks},
                            {"linking", linking},
                            {"merge", merge},
                            {"merge-scale", merge_scale}};

}  // namespace

int main(int argc, char** argv) try {
  const Words wanted{argv + 1, argv + argc};
  for (const std::string& name : wanted) {
    if (std::ranges::count(groups, name, &Group::name) == 0) {
      throw std::runtime_error{"no group is named " + name};
    }
  }
  const support::Scratch scratch;
  std::filesystem::current_path(scratch.path());
  for (const char* program : {"many_tests", "many_tests_plain"}) {
    std::filesystem::copy_file(std::filesystem::path{PROGRAM_DIRECTORY} / program, program);
  }
  fmt::print("{:<46} {:>9} {:>9} {:<4} {:>9} {:>9}\n", "", "peer", "Proctor", "", "result",
             "target");
  for (const Group& group : groups) {
    if (wanted.empty() || std::ranges::count(wanted, group.name) > 0) group.run();
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
