// The words that annotations and summaries share. None is escaped yet.
#pragma once

#include <cstddef>
#include <proctor/run.hpp>
#include <string>
#include <string_view>

namespace proctor::reporter {

/// Empty if unset.
[[nodiscard]] std::string_view variable(const char* name);

/// Percent-encodes all but letters, digits, `-._~` and what is in `kept`.
[[nodiscard]] std::string url_encoded(std::string_view text, std::string_view kept = {});

/// `850ms`, `1.50s`, `2m 05s` or `1h 02m 05s`.
[[nodiscard]] std::string duration_text(Duration duration);

/// Such as `mytests (gcc12)`, or `3 executables`.
[[nodiscard]] std::string subject_of(const RunFacts& facts);
/// The uid, on one line and of bounded length, with its executable if the run has several.
[[nodiscard]] std::string name_in_run(const Test& test, const RunFacts& facts);
/// `failed`, `crashed`, `timed out` or `cancelled`.
[[nodiscard]] std::string_view verb_for(const Result& failure);
/// Such as `[REGRESSION] [quarantined]`.
[[nodiscard]] std::string labels_of(const Result& result);

/// The messages of a failure and then its stack, as inert text of at most `limit` bytes.
[[nodiscard]] std::string details_of(const Result& failure, std::size_t limit);

}  // namespace proctor::reporter
