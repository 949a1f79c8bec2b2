#pragma once

#include <filesystem>
#include <memory>
#include <proctor/policy.hpp>
#include <proctor/settings.hpp>

namespace proctor::history {

/// Labels, orders and records by the file that `--history` names.
[[nodiscard]] std::unique_ptr<Policy> make_local_history(const Settings& settings);
[[nodiscard]] std::unique_ptr<Policy> make_quarantine(std::filesystem::path file);

}  // namespace proctor::history
