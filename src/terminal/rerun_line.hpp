#pragma once

#include <proctor/settings.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {

/// One word for a POSIX shell, safe to print. What the console would alter needs `$'...'`.
[[nodiscard]] std::string shell_quote(std::string_view word);

/// What it takes to run one test again, less its selection.
struct RerunCommand {
  std::string program;                      ///< As typed.
  std::vector<std::string> test_arguments;  ///< What hosts were given.
  bool (*is_frameworks)(std::string_view argument) noexcept = nullptr;
  bool prefix_only = false;
};

/// The options that choose a configuration, which may set the tests' environment.
[[nodiscard]] std::vector<std::string> options_to_repeat(const Settings& settings);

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
