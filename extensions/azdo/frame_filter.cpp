// POSIX expressions: without back-references they do not backtrack, and so need no time limit.

#include "frame_filter.hpp"

#include <fmt/format.h>
#include <regex.h>

#include <algorithm>
#include <array>
#include <memory>
#include <proctor/usage_error.hpp>
#include <vector>

#include "options.hpp"

namespace proctor::azdo {
namespace {

using Expression = std::shared_ptr<const regex_t>;

[[noreturn]] void refuse_expression(std::string_view pattern, std::string_view cause) {
  throw UsageError{fmt::format("--{}: '{}' is no valid expression: {}", options::frame_filter.name,
                               pattern, cause)};
}

/// Spells `\d` and `(?:`, which .NET has, as POSIX does.
std::string as_posix(std::string_view pattern) {
  std::string posix;
  for (std::string_view rest = pattern; !rest.empty();) {
    const std::string_view token =
        rest.substr(0, rest.starts_with("(?:") ? 3 : 1 + std::size_t{rest.starts_with('\\')});
    rest.remove_prefix(token.size());
    if (token.size() == 2 && token[1] >= '1' && token[1] <= '9') {
      refuse_expression(pattern, "back-references are not supported");
    }
    if (token == "\\d" || token == "\\D") {
      posix += token == "\\d" ? "[0-9]" : "[^0-9]";
    } else {
      posix += token == "(?:" ? "(" : token;
    }
  }
  return posix;
}

Expression compile(const std::string& pattern) {
  auto compiled = std::make_unique<regex_t>();
  if (const int code =
          ::regcomp(compiled.get(), as_posix(pattern).c_str(), REG_EXTENDED | REG_NOSUB)) {
    std::array<char, 200> cause{};
    ::regerror(code, compiled.get(), cause.data(), cause.size());
    refuse_expression(pattern, cause.data());
  }
  return {compiled.release(), [](regex_t* own) { ::regfree(std::unique_ptr<regex_t>{own}.get()); }};
}

}  // namespace

reporter::Repository::Filter frame_filter(const Settings& settings) {
  constexpr std::size_t most = 16;
  const auto& patterns = settings.texts(options::frame_filter);
  if (patterns.size() > most) {
    throw UsageError{fmt::format("--{}: takes at most {} expressions, but got {}",
                                 options::frame_filter.name, most, patterns.size())};
  }
  std::vector<Expression> expressions;
  std::ranges::transform(patterns, std::back_inserter(expressions), compile);
  return [expressions](const std::string& name) {
    return std::ranges::any_of(expressions, [&](const Expression& expression) {
      return !name.empty() && ::regexec(expression.get(), name.c_str(), 0, nullptr, 0) == 0;
    });
  };
}

}  // namespace proctor::azdo
