#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "os/file.hpp"

namespace proctor {

/// The most bytes in a config file, or in a response file with those that it includes.
inline constexpr std::size_t settings_size_limit = std::size_t{64} << 20;

/// UTF-8 text, without its byte order mark. If `identity` is given, it must still be that file.
/// Throws `UsageError`.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path,
                                         std::optional<os::FileIdentity> identity = {});

}  // namespace proctor
