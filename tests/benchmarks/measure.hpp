#pragma once

#include <string>
#include <vector>

/// A command, run in the current directory with its standard output in a file.
struct Launch {
  std::vector<std::string> arguments;
  std::vector<std::string> environment{};  ///< `NAME=value`, on top of PATH alone.
  int exit_code = 0;                       ///< Any other is an error.
};

/// Runs the commands in turn, `rounds` times over, and returns each one's median milliseconds.
[[nodiscard]] std::vector<double> median_times(const std::vector<Launch>& launches, int rounds);

struct Usage {
  double milliseconds = 0;
  double mebibytes = 0;  ///< The resident peak of the largest process.
};
/// For a command that is too slow to repeat.
[[nodiscard]] Usage run_once(const Launch& launch);

/// The peak resident MiB of the command's process, plus that of each of its children.
[[nodiscard]] double peak_memory(const Launch& launch);
