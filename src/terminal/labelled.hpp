#pragma once

#include <proctor/run.hpp>

#include "terminal/page.hpp"

namespace proctor {

void write_labels(Page& page, const Result& result);

/// If history or a quarantine has labelled any failure, lists them with their final labels, those
/// that need attention first, and returns true.
bool write_labelled_failures(Page& page, const RunFacts& facts);

/// The tests that took much longer than they usually do, if any.
void write_slow_results(Page& page, const RunFacts& facts);

}  // namespace proctor
