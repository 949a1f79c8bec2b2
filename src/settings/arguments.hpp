#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "settings/catalog.hpp"
#include "settings/load.hpp"

namespace proctor {

inline constexpr std::string_view option_prefix = "proctor-";

/// One use of an option, whatever its spelling was.
struct TypedOption {
  const Option* option = nullptr;
  std::vector<std::string> values{};
};

/// The command line, divided between Proctor and the tests.
struct Arguments {
  std::vector<TypedOption> options;
  std::vector<std::string> for_tests;
  /// The first argument before a `--` that is neither Proctor's nor the framework's.
  std::optional<std::string> first_unknown;
  /// Where the first `--` is in `for_tests`.
  std::optional<std::size_t> separator;

  [[nodiscard]] bool has(const Option& option) const;
  [[nodiscard]] bool has_option_besides_help() const;
};

/// Expands response files, and brings each option to one spelling. Throws `UsageError` for what is
/// a mistake in either dialect, such as a missing value or a near miss.
[[nodiscard]] Arguments sort_arguments(const Invocation& invocation, const Catalog& catalog);

/// Likewise, but passes over misspelt options and missing or unwanted values.
[[nodiscard]] Arguments sort_despite_mistakes(const Invocation& invocation, const Catalog& catalog);

/// Throws the `UsageError` for an argument that nobody knows.
[[noreturn]] void refuse_unknown(std::string_view argument, const Catalog& catalog);

}  // namespace proctor
