#pragma once

#include <proctor/result.hpp>
#include <string>
#include <string_view>
#include <vector>

// Turns the texts of a report back into the evidence that they describe.
namespace proctor::cli {

/// The reverse of `describe`. Text that names no place is one failure.
[[nodiscard]] std::vector<Failure> parse_failures(std::string_view text);

/// Adds failures and a stack, or the reason for a skip. Set the outcome and the labels first.
void add_message(Result& result, std::string_view message, std::string_view trace);

/// Removes the stack trace that ends `text`, and returns it.
[[nodiscard]] std::string take_trace(std::string& text);

/// Removes each `[[ATTACHMENT|path]]` from `output`, and returns the files.
[[nodiscard]] std::vector<Artifact> take_attachment_markers(std::string& output);

/// As a trait or as a recorded property, for the formats that do not tell them apart.
void add_metadata(Result& result, std::string_view key, std::string_view value);

/// Makes a failed result the kind of failure that `name` spells, if it spells one.
void refine_failure(Result& result, std::string_view name);

}  // namespace proctor::cli
