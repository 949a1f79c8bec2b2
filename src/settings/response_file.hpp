#pragma once

#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {

struct ResponseFile {
  std::forward_list<std::string> texts;     ///< What `arguments` point into.
  std::vector<std::string_view> arguments;  ///< With nested files expanded, up to a `--`.
  /// The first mistake in its text. The rest is read all the same, because only the arguments
  /// tell whether the file was meant for Proctor.
  std::string mistake;
};

/// Reads the file that `@path` names. Throws `UsageError` if that file itself cannot be read.
[[nodiscard]] ResponseFile read_response_file(std::string_view path);

[[nodiscard]] constexpr bool names_response_file(std::string_view argument) {
  return argument.size() > 1 && argument.front() == '@';
}

}  // namespace proctor
