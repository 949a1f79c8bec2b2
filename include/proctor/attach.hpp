#pragma once

#include <string_view>
#include <utility>

namespace proctor {

/// Adds the file at `path` to the reports: to the running test, or else to the run. Any thread may
/// call this. The file has been copied when it returns. If it could not be, the console and the
/// reports say why, and the test's verdict stays as it is.
void attach(std::string_view path) noexcept;

inline void attach(const char* path) noexcept { attach(std::string_view{path ? path : ""}); }

/// For `std::filesystem::path`, without the cost of its header.
template <class Path, class = decltype(std::declval<const Path&>().native())>
void attach(const Path& path) noexcept {
  attach(std::string_view{path.native()});
}

}  // namespace proctor
