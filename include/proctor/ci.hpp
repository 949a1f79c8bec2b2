// What the console, the reports and the reporters must all know of CI services.
#pragma once

#include <cstddef>
#include <proctor/result.hpp>
#include <proctor/version.hpp>
#include <string>
#include <string_view>

namespace proctor {
inline namespace PROCTOR_ABI {

[[nodiscard]] bool runs_on_github_actions();
[[nodiscard]] bool runs_on_azure_pipelines();
/// Whether CTest or Bazel started this process, as one of many whose output it hides.
[[nodiscard]] bool runs_under_test_runner();

/// Lines that control no terminal and hold no command to a CI service, whatever `bytes` are.
/// The last has no line break.
[[nodiscard]] std::string inert_text(std::string_view bytes);

/// `inert_text` with each of the characters `special` written as `%` and its code.
[[nodiscard]] std::string percent_escaped(std::string_view bytes, std::string_view special);

/// `inert_text` as the message of an Azure logging command.
[[nodiscard]] std::string azure_escaped(std::string_view bytes);
/// The same as the value of a property.
[[nodiscard]] std::string azure_property(std::string_view bytes);

/// Azure takes 512 characters for a test's title, and for its class and name together.
inline constexpr std::size_t longest_azure_name = 510;

/// Whether Azure takes the test's uid, suite and name as they are.
[[nodiscard]] bool has_plain_azure_name(const Test& test);

/// A test's class and method in a TRX.
struct AzureName {
  std::string type{};
  std::string method{};

  /// What Azure makes of the two, and keeps the test's history under. Usually the uid.
  [[nodiscard]] std::string joined() const { return type + "." + method; }
};
[[nodiscard]] AzureName azure_name(const Test& test);

}  // namespace PROCTOR_ABI
}  // namespace proctor
