#pragma once

#include <proctor/run.hpp>
#include <string>
#include <string_view>

// Whatever a report holds reaches the console as text, never as a command to a terminal or to CI.
namespace proctor::cli {

/// For an extension, which answers for its text.
void print_as_is(std::string_view text);
/// `1 run`, `2 runs`
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

void print_line(std::string_view text);
void print_warning(std::string_view text);
void print_error(std::string_view text);

/// The warnings and errors among `notes`, from `first` on.
void print_problems(const std::vector<Note>& notes, std::size_t first);
/// The first failures, the verdict with its counts, and the reports that were written.
void print_verdict(const RunFacts& facts);

}  // namespace proctor::cli
