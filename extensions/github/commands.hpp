#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "reporter/repository.hpp"

namespace proctor::github {

/// The runner cuts a longer message.
inline constexpr std::size_t longest_message = 4096;

/// Any text as a command's message.
[[nodiscard]] std::string escaped(std::string_view text);

/// The workflow command `error`, `warning` or `notice`, on a line of its own whatever came before.
[[nodiscard]] std::string annotation(std::string_view level,
                                     const std::optional<reporter::Place>& place,
                                     std::string_view title, std::string_view message);

}  // namespace proctor::github
