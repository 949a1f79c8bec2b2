#pragma once

#include <cstdint>
#include <proctor/framework.hpp>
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
  ClaimFunction claim = nullptr;
  bool prefix_only = false;
  bool needs_separator = false;
  std::string seed_argument{};  ///< Repeats an order that the run chose by chance.
};

/// The options that choose a configuration, which may set the tests' environment.
[[nodiscard]] std::vector<std::string> options_to_repeat(const Settings& settings);

/// See `RunFacts::command_with`.
[[nodiscard]] std::string command_with(const RerunCommand& command, const Settings& settings,
                                       std::string_view option,
                                       const std::vector<std::string>& values);

/// The shell command that runs tests again.
class RerunLine {
 public:
  /// Which of the framework's flags for a whole run stay.
  enum class Keeps : std::uint8_t { none, order, order_and_selection };
  /// `options` are Proctor's that must be repeated, as `name=value` without dashes.
  RerunLine(const RerunCommand& command, std::span<const std::string> options,
            Keeps keeps = Keeps::none);

  [[nodiscard]] std::string for_test(std::string_view uid) const;
  [[nodiscard]] std::string with(std::string_view option,
                                 std::span<const std::string> values) const;

 private:
  std::string dashes_;
  std::string before_uid_;
  std::string after_uid_;
};

}  // namespace proctor
