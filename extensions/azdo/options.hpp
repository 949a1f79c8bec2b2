#pragma once

#include <proctor/options.hpp>

namespace proctor::azdo::options {

constexpr Option for_merge_too(Option option) {
  option.also_for_merge = true;
  return option;
}

inline constexpr Option report = for_merge_too({
    .name = "report-azdo",
    .help = "On Azure Pipelines, annotate failures.",
});
inline constexpr Option annotations = for_merge_too({
    .name = "report-azdo-annotations",
    .help = "Annotate each failure at its line.",
    .takes = Takes::boolean,
    .fallback = "on",
    .needs = report.name,
});
inline constexpr Option groups{
    .name = "report-azdo-groups",
    .help = "Fold the tests' output into a group.",
    .takes = Takes::boolean,
    .fallback = "off",
    .needs = report.name,
};
inline constexpr Option severity = for_merge_too({
    .name = "report-azdo-severity",
    .help = "The level of a failure's annotation.",
    .takes = Takes::choice,
    .choices = "error|warning",
    .fallback = "error",
    .needs = report.name,
});
inline constexpr Option summary = for_merge_too({
    .name = "report-azdo-summary",
    .help = "Write a Markdown summary to the results directory, and add it to the build's page.",
    .takes = Takes::file_name,
    .bare = "azdo-summary-{asm}-{tfm}-{arch}.md",
    .needs = report.name,
});
inline constexpr Option frame_filter = for_merge_too({
    .name = "report-azdo-stackframe-filter",
    .help = "Up to 16 regular expressions for functions and files that no annotation points at.",
    .takes = Takes::texts,
    .needs = report.name,
});
inline constexpr Option flaky_history = for_merge_too({
    .name = "report-azdo-flaky-history",
    .help = "Label failures from this many days of the pipeline's test runs.",
    .takes = Takes::integer,
    .minimum = 1,
    .maximum = 90,
    .needs = report.name,
});
inline constexpr Option demote = for_merge_too({
    .name = "report-azdo-demote-known-flaky",
    .help = "Annotate a failure that is labelled flaky as a warning.",
    .needs = "report-azdo-flaky-history|history",
});
inline constexpr Option slow_history = for_merge_too({
    .name = "report-azdo-slow-test-history",
    .help = "Find slow tests from this many days of the pipeline's test runs.",
    .takes = Takes::integer,
    .minimum = 1,
    .maximum = 90,
    .needs = report.name,
});
inline constexpr Option slow_min_sample = for_merge_too({
    .name = "report-azdo-slow-test-history-min-sample",
    .help = "How often a test must have passed before it is judged by its past.",
    .takes = Takes::integer,
    .fallback = "10",
    .minimum = 1,
    .needs = slow_history.name,
});
inline constexpr Option slow_multiplier = for_merge_too({
    .name = "report-azdo-slow-test-history-multiplier",
    .help = "A test is slow beyond this many times the 90th percentile of its past.",
    .takes = Takes::number,
    .fallback = "3",
    .maximum = 10'000,
    .needs = slow_history.name,
});
inline constexpr Option upload = for_merge_too({
    .name = "report-azdo-upload-artifacts",
    .help = "Upload this run's files in the results directory, tag the build, or both.",
    .takes = Takes::choice,
    .choices = "off|tags-only|files|all",
    .fallback = "off",
});
inline constexpr Option include = for_merge_too({
    .name = "report-azdo-upload-artifact-include",
    .help = "Upload only files that match one of these globs. Heap and Full dumps need one.",
    .takes = Takes::texts,
    .needs = upload.name,
});
inline constexpr Option exclude = for_merge_too({
    .name = "report-azdo-upload-artifact-exclude",
    .help = "Upload no file that matches one of these globs.",
    .takes = Takes::texts,
    .needs = upload.name,
});
inline constexpr Option artifact_name = for_merge_too({
    .name = "report-azdo-upload-artifact-name",
    .help = "Name of the artifact.",
    .takes = Takes::text,
    .fallback = "TestResults_{asm}_{tfm}",
    .needs = upload.name,
});
inline constexpr Option publish = for_merge_too({
    .name = "publish-azdo-test-results",
    .help = "Publish results, attempts and attachments to the build's Tests tab.",
});
inline constexpr Option run_name = for_merge_too({
    .name = "publish-azdo-run-name",
    .help = "Name of the published run, in place of the executable, agent, stage and job.",
    .takes = Takes::text,
    .needs = publish.name,
});

inline constexpr const Option* all[] = {
    &report,        &annotations, &groups,        &severity,        &summary,         &frame_filter,
    &flaky_history, &demote,      &slow_history,  &slow_min_sample, &slow_multiplier, &upload,
    &include,       &exclude,     &artifact_name, &publish,         &run_name};

}  // namespace proctor::azdo::options
