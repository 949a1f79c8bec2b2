#pragma once

#include "cli/readers/xml.hpp"

namespace proctor::cli {

/// Reads a `testcase`, but for its executable. `suite` stands in for a missing `classname`.
[[nodiscard]] Result read_junit_case(Reading& reading, Element element, std::string_view suite);

/// Adds what a `failure`, an `error` or an attempt says to a result that is already a failure.
void read_junit_failure(Reading& reading, Element element, Result& result);

}  // namespace proctor::cli
