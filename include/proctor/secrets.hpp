#pragma once

#include <filesystem>
#include <proctor/version.hpp>
#include <string_view>

namespace proctor {
inline namespace PROCTOR_ABI {

/// Removes the variable `name` from the environment, overwrites it in the block that the process
/// started with, and returns its value; empty if it is unset. The value stays valid, in memory that
/// no child inherits and no dump holds. Call it from `attach`, and make no copy of the value before
/// the first `HostStarted`: that host may be a copy of this process.
[[nodiscard]] std::string_view take_secret(std::string_view name);

/// Whether `file` is a dump that may hold a process's data: any but a Mini or Triage one of ours.
/// Throws `std::system_error` if it cannot be read.
[[nodiscard]] bool is_memory_dump(const std::filesystem::path& file);

}  // namespace PROCTOR_ABI
}  // namespace proctor
