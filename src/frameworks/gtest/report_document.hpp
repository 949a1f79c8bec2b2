#pragma once

#include <deque>
#include <proctor/output.hpp>
#include <proctor/result.hpp>
#include <string_view>

namespace proctor::gtest {

/// Writes `results` in the schema of `--gtest_output`. `format` is `xml` or `json`.
/// A time point of zero is left out.
void write_document(Output& output, std::string_view format, const std::deque<Result>& results,
                    TimePoint start, Duration duration);

}  // namespace proctor::gtest
