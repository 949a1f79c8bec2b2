#pragma once

#include <array>
#include <proctor/options.hpp>
#include <span>
#include <string_view>

/// The options that need no extension.
namespace proctor::options {

inline constexpr Option help{.name = "help", .help = "Show this help.", .command_line_only = true};
inline constexpr Option info{
    .name = "info",
    .help = "Show the extensions, and each setting in force with its origin.",
    .command_line_only = true};
inline constexpr Option version{
    .name = "version", .help = "Show Proctor's version.", .command_line_only = true};
inline constexpr Option config_file{
    .name = "config-file",
    .help = "Read this file instead of looking for testconfig.json.",
    .takes = Takes::path,
    .command_line_only = true};
inline constexpr Option profile{
    .name = "profile",
    .help = "Apply this profile of testconfig.json. Default: PROCTOR_PROFILE.",
    .takes = Takes::text,
    .command_line_only = true};
inline constexpr Option dialect{.name = "dialect",
                                .help = "Whose console and exit codes to use.",
                                .takes = Takes::choice,
                                .choices = "auto|platform|framework",
                                .fallback = "auto"};
inline constexpr Option configuration{
    .name = "configuration",
    .help = "Name of this build, such as asan. It joins default report names and the reports.",
    .takes = Takes::text};
inline constexpr Option results_directory{
    .name = "results-directory",
    .help = "Where reports and dumps go. Default: TestResults beside the executable.",
    .takes = Takes::path};

inline constexpr Option list_tests{.name = "list-tests",
                                   .help = "List the selected tests instead of running them.",
                                   .takes = Takes::choice,
                                   .choices = "text|json",
                                   .bare = "text"};
inline constexpr Option list_tests_output{.name = "list-tests-output",
                                          .help = "Write the list to this file.",
                                          .takes = Takes::path,
                                          .needs = "list-tests"};
inline constexpr Option filter_uid{.name = "filter-uid",
                                   .help = "Select the tests with exactly these uids.",
                                   .takes = Takes::texts,
                                   .conflicts = "treenode-filter"};
inline constexpr Option treenode_filter{
    .name = "treenode-filter",
    .help = "Select tests by their path, /executable/namespace/suite/test.",
    .takes = Takes::text};

inline constexpr Option shard{
    .name = "shard",
    .help = "Select part K of N, given as K/N; auto reads them from the CI service's variables.",
    .takes = Takes::text};

inline constexpr Option in_process{
    .name = "in-process", .help = "Run the tests in the started process, without a controller."};
inline constexpr Option timeout{.name = "timeout",
                                .help = "Cancel the run after this time.",
                                .takes = Takes::duration,
                                .minimum = 1,
                                .maximum = 4294967294};
inline constexpr Option maximum_failed_tests{.name = "maximum-failed-tests",
                                             .help = "Stop after this many failures.",
                                             .takes = Takes::integer,
                                             .minimum = 1};
inline constexpr Option minimum_expected_tests{.name = "minimum-expected-tests",
                                               .help = "Exit with 9 if fewer tests ran.",
                                               .takes = Takes::integer,
                                               .minimum = 1,
                                               .conflicts = "list-tests"};
inline constexpr Option zero_tests_policy{
    .name = "zero-tests-policy",
    .help = "With strict, a run whose tests were all skipped exits with 8.",
    .takes = Takes::choice,
    .choices = "allow-skipped|strict",
    .fallback = "allow-skipped"};
inline constexpr Option ignore_exit_code{
    .name = "ignore-exit-code",
    .help = "Exit with 0 instead of these codes, separated by semicolons.",
    .takes = Takes::text,
    .variable = "TESTINGPLATFORM_EXITCODE_IGNORE"};
inline constexpr Option exit_on_process_exit{.name = "exit-on-process-exit",
                                             .help = "Stop when the process with this id ends.",
                                             .takes = Takes::integer,
                                             .minimum = 1};
inline constexpr Option debug{.name = "debug",
                              .help = "Print the process id and wait for a debugger.",
                              .variable = "TESTINGPLATFORM_WAIT_ATTACH_DEBUGGER"};

inline constexpr Option parallel{
    .name = "parallel",
    .help = "Run tests in this many hosts at once; auto is one for each usable processor.",
    .takes = Takes::integer,
    .choices = "auto",
    .fallback = "1",
    .minimum = 1,
    .maximum = 128};
inline constexpr Option isolation{.name = "isolation",
                                  .help = "Give each suite or each test a fresh process.",
                                  .takes = Takes::choice,
                                  .choices = "none|suite|test",
                                  .fallback = "none"};
inline constexpr Option on_crash{
    .name = "on-crash",
    .help =
        "What the other tests do when a host dies. Default: continue with --parallel, "
        "--isolation or retries; otherwise stop.",
    .takes = Takes::choice,
    .choices = "stop|continue"};
inline constexpr Option test_timeout{
    .name = "test-timeout",
    .help = "Fail a test or a fixture that takes longer, and go on.",
    .takes = Takes::duration,
    .minimum = 1,
    .maximum = 4294967294};
inline constexpr Option max_dumps{.name = "max-dumps",
                                  .help = "The most crash and hang dumps that a run writes.",
                                  .takes = Takes::integer,
                                  .fallback = "20",
                                  .minimum = 1};
inline constexpr Option max_dumps_size{.name = "max-dumps-size",
                                       .help = "The most MiB that a run's dumps hold together.",
                                       .takes = Takes::integer,
                                       .fallback = "4096",
                                       .minimum = 1};
inline constexpr Option fail_on_flaky{.name = "fail-on-flaky",
                                      .help = "Exit with 2 if a test passed only when retried."};
inline constexpr Option fail_on_sanitizer_report{
    .name = "fail-on-sanitizer-report",
    .help = "Fail a test in which a sanitizer reports an error and goes on."};

inline constexpr Option output{.name = "output",
                               .help = "Detailed also prints the tests that passed.",
                               .takes = Takes::choice,
                               .choices = "Normal|Detailed",
                               .fallback = "Normal"};
inline constexpr Option show_stdout{.name = "show-stdout",
                                    .help = "Which printed tests show their standard output.",
                                    .takes = Takes::choice,
                                    .choices = "All|Failed|None",
                                    .fallback = "All"};
inline constexpr Option show_stderr{.name = "show-stderr",
                                    .help = "Which printed tests show their error output.",
                                    .takes = Takes::choice,
                                    .choices = "All|Failed|None",
                                    .fallback = "All"};
// A boolean whose choices hold "auto" also accepts that word.
inline constexpr Option ansi{.name = "ansi",
                             .help = "Use colours and cursor movement.",
                             .takes = Takes::boolean,
                             .choices = "auto",
                             .fallback = "auto"};
inline constexpr Option no_ansi{.name = "no-ansi", .help = "The same as --ansi off."};
inline constexpr Option progress{.name = "progress",
                                 .help = "Show progress while the tests run.",
                                 .takes = Takes::boolean,
                                 .choices = "auto",
                                 .fallback = "auto"};
inline constexpr Option no_progress{.name = "no-progress",
                                    .help = "Deprecated; the same as --progress off."};
inline constexpr Option show_slowest_tests{.name = "show-slowest-tests",
                                           .help = "List this many of the slowest tests.",
                                           .takes = Takes::integer,
                                           .minimum = 1};
inline constexpr Option show_flaky_tests{.name = "show-flaky-tests",
                                         .help = "List the tests that both passed and failed.",
                                         .takes = Takes::boolean,
                                         .fallback = "on",
                                         .bare = "on"};
inline constexpr Option no_banner{.name = "no-banner",
                                  .help = "Leave out the banner.",
                                  .takes = Takes::boolean,
                                  .fallback = "off",
                                  .bare = "on",
                                  .variable = "TESTINGPLATFORM_NOBANNER",
                                  .hidden = true};

inline constexpr Option diagnostic{.name = "diagnostic",
                                   .help = "Write a log of what Proctor does.",
                                   .variable = "TESTINGPLATFORM_DIAGNOSTIC",
                                   .command_line_only = true};
inline constexpr Option diagnostic_verbosity{
    .name = "diagnostic-verbosity",
    .help = "The least level to log.",
    .takes = Takes::choice,
    .choices = "Trace|Debug|Information|Warning|Error|Critical",
    .fallback = "Trace",
    .variable = "TESTINGPLATFORM_DIAGNOSTIC_VERBOSITY",
    .command_line_only = true};
inline constexpr Option diagnostic_output_directory{
    .name = "diagnostic-output-directory",
    .help = "Where the log goes. Default: the results directory.",
    .takes = Takes::path,
    .needs = "diagnostic",
    .variable = "TESTINGPLATFORM_DIAGNOSTIC_OUTPUT_DIRECTORY",
    .command_line_only = true};
inline constexpr Option diagnostic_file_prefix{.name = "diagnostic-file-prefix",
                                               .help = "How the log's name starts.",
                                               .takes = Takes::text,
                                               .fallback = "{asm}_{tfm}_{arch}",
                                               .needs = "diagnostic",
                                               .variable = "TESTINGPLATFORM_DIAGNOSTIC_FILE_PREFIX",
                                               .command_line_only = true};
inline constexpr Option diagnostic_synchronous_write{
    .name = "diagnostic-synchronous-write",
    .help = "Write each line of the log at once.",
    .variable = "TESTINGPLATFORM_DIAGNOSTIC_SYNCHRONOUS_WRITE",
    .command_line_only = true};

inline constexpr std::array all{&help,
                                &info,
                                &version,
                                &config_file,
                                &profile,
                                &dialect,
                                &configuration,
                                &results_directory,
                                &list_tests,
                                &list_tests_output,
                                &filter_uid,
                                &treenode_filter,
                                &shard,
                                &in_process,
                                &timeout,
                                &maximum_failed_tests,
                                &minimum_expected_tests,
                                &zero_tests_policy,
                                &ignore_exit_code,
                                &exit_on_process_exit,
                                &debug,
                                &parallel,
                                &isolation,
                                &on_crash,
                                &test_timeout,
                                &max_dumps,
                                &max_dumps_size,
                                &fail_on_flaky,
                                &fail_on_sanitizer_report,
                                &output,
                                &show_stdout,
                                &show_stderr,
                                &ansi,
                                &no_ansi,
                                &progress,
                                &no_progress,
                                &show_slowest_tests,
                                &show_flaky_tests,
                                &no_banner,
                                &diagnostic,
                                &diagnostic_verbosity,
                                &diagnostic_output_directory,
                                &diagnostic_file_prefix,
                                &diagnostic_synchronous_write};

struct Group {
  std::string_view title;
  std::span<const Option* const> members;
};

/// The part of `all` from `first` to `last`.
constexpr std::span<const Option* const> range(const Option& first, const Option& last) {
  const auto place = [](const Option& option) {
    std::size_t at = 0;
    while (all.at(at)->name != option.name) ++at;
    return at;
  };
  return std::span{all}.subspan(place(first), place(last) + 1 - place(first));
}

/// The headings of the help and the manual.
inline constexpr std::array groups{
    Group{"General", range(help, results_directory)},
    Group{"Listing and selecting tests", range(list_tests, shard)},
    Group{"Running", range(in_process, debug)},
    Group{"Scheduling and time limits", range(parallel, fail_on_sanitizer_report)},
    Group{"Console", range(output, no_banner)},
    Group{"Diagnostic log", range(diagnostic, diagnostic_synchronous_write)}};

}  // namespace proctor::options
