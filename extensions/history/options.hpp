#pragma once

#include <proctor/options.hpp>

#include "file.hpp"

namespace proctor::history::options {

inline constexpr Option file{
    .name = "history",
    .help = "Record the run in this SQLite file, and label failures by the runs that it holds.",
    .takes = Takes::path,
    .also_for_merge = true};
inline constexpr Option days{.name = "history-days",
                             .help = "How many days of earlier runs count.",
                             .takes = Takes::integer,
                             .fallback = "14",
                             .minimum = 1,
                             .maximum = most_days,
                             .needs = "history",
                             .also_for_merge = true};
inline constexpr Option slow_multiplier{
    .name = "slow-test-multiplier",
    .help = "A test is slow if it takes this many times as long as in nine of ten earlier runs.",
    .takes = Takes::number,
    .fallback = "3",
    .maximum = 10'000,
    .needs = "history",
    .also_for_merge = true};
inline constexpr Option slow_sample{
    .name = "slow-test-min-sample",
    .help = "How many earlier passes a test needs before it can be slow.",
    .takes = Takes::integer,
    .fallback = "10",
    .minimum = 1,
    .needs = "history",
    .also_for_merge = true};
inline constexpr Option order{.name = "order",
                              .help = "Whether the tests that failed last time start first.",
                              .takes = Takes::choice,
                              .choices = "default|failed-first",
                              .fallback = "default",
                              .needs = "history"};
inline constexpr Option rerun_failed{
    .name = "rerun-failed",
    .help = "Run only the tests that failed last time, or all if there are none.",
    .needs = "history"};
inline constexpr Option quarantine{
    .name = "quarantine-file",
    .help = "Label failures of the tests that this file names, a pattern a line, as quarantined.",
    .takes = Takes::path,
    .also_for_merge = true};
inline constexpr Option azure_quarantine{.name = "report-azdo-quarantine-file",
                                         .help = "The same as --quarantine-file.",
                                         .takes = Takes::path,
                                         .also_for_merge = true};
inline constexpr Option allow_known_flaky{
    .name = "allow-known-flaky",
    .help = "Let a complete run pass if every failure is labelled flaky or quarantined.",
    .also_for_merge = true};

}  // namespace proctor::history::options
