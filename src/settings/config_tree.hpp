#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {

/// A JSON value, with its members in the file's order.
struct ConfigNode {
  enum class Kind : std::uint8_t { null, boolean, text, list, object };

  std::string key{};  ///< In its object. The key `a:b` is read as the member `b` of `a`.
  Kind kind = Kind::null;
  std::string text{};  ///< Numbers and booleans too, as they were written.
  std::vector<ConfigNode> children{};
};

/// Accepts comments and trailing commas. Throws `UsageError`, naming `file` and the position, or
/// the key that is there twice.
[[nodiscard]] ConfigNode parse_config(std::string text, std::string_view file);

}  // namespace proctor
