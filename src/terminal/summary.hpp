#pragma once

#include <cstddef>
#include <proctor/run.hpp>
#include <string_view>

#include "terminal/page.hpp"

namespace proctor {

/// If the run is incomplete: that it is, why, and how many tests did not run.
void write_incompleteness(Page& page, const RunFacts& facts);

/// The paths of the reports and other artifacts, if any, under `heading`.
void write_artifacts(Page& page, const RunFacts& facts, std::string_view heading);

struct SummaryExtras {
  std::size_t flaky = 0;
  bool fails_on_flaky = false;
  std::size_t minimum_expected = 0;
};

/// The verdict and the counts.
void write_summary(Page& page, const RunFacts& facts, const SummaryExtras& extras);

/// Ends a summary's first line with the executable that it is about.
void write_subject(Page& page, const RunFacts& facts);

}  // namespace proctor
