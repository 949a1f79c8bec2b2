#pragma once

#include <deque>
#include <map>
#include <proctor/output.hpp>
#include <proctor/run.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace proctor::gtest {

/// By the suite's name. Those of the whole run are under the empty name.
using GroupProperties = std::map<std::string, std::vector<Property>, std::less<>>;

/// Writes `results` in the schema of `--gtest_output`. `format` is `xml` or `json`.
/// A time point of zero is left out. `texts` holds the output of earlier attempts, if there are
/// any.
void write_document(Output& output, std::string_view format, const std::deque<Result>& results,
                    const GroupProperties& properties, TimePoint start, Duration duration,
                    const Run* texts = nullptr);

}  // namespace proctor::gtest
