#pragma once

#include <span>
#include <string>
#include <string_view>

#include "terminal/reporters.hpp"

namespace proctor {

/// One word for a POSIX shell, safe to print. What the console would alter needs `$'...'`.
[[nodiscard]] std::string shell_quote(std::string_view word);

/// The shell command that runs one test again.
class RerunLine {
 public:
  /// `options` are Proctor's that must be repeated, as `name=value` without dashes.
  RerunLine(const RerunCommand& command, std::span<const std::string> options);

  [[nodiscard]] std::string for_test(std::string_view uid) const;

 private:
  std::string before_uid_;
  std::string after_uid_;
};

}  // namespace proctor
