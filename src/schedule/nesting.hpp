#pragma once

#include <string_view>

namespace proctor {

/// Whether `suite` is `outer` or nested in it, and so goes through its set-up and tear-down.
[[nodiscard]] constexpr bool is_within(std::string_view suite, std::string_view outer) {
  return suite.starts_with(outer) && (suite.size() == outer.size() || suite[outer.size()] == '.');
}

}  // namespace proctor
