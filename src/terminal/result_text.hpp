#pragma once

#include <cstdint>
#include <proctor/run.hpp>
#include <string>
#include <string_view>

#include "terminal/page.hpp"

namespace proctor {

/// Which of the printed results show a stream of their output.
enum class ShowOutput : std::uint8_t { all, failed, none };

struct Detail {
  bool shows_passed = false;
  ShowOutput standard_output = ShowOutput::all;
  ShowOutput standard_error = ShowOutput::all;
};

/// The outcome, name, duration and labels, then the failures, stack or reason for skipping.
/// A failure that ends by quoting `shown_output` is written without it.
void write_outcome(Page& page, const Result& result, std::string_view shown_output = {});

/// The outcome and the output, as far as `detail` asks. A sanitizer's report is always shown.
void write_result(Page& page, const Result& result, const Run& run, const Detail& detail);

/// What was printed outside any test, if `always` or if it holds a sanitizer's report.
void write_output_outside_tests(Page& page, const Run& run, bool always);

}  // namespace proctor
