#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "settings/catalog.hpp"
#include "settings/config_tree.hpp"
#include "settings/state.hpp"

namespace proctor {

struct Profile {
  std::string name;
  Layer layer;
};

struct Config {
  Layer layer;
  std::vector<Profile> profiles;
};

/// Checks every key, in profiles too. `file` is empty for keys that came from environment
/// variables. Throws `UsageError`.
[[nodiscard]] Config read_config(ConfigNode root, const std::filesystem::path& file,
                                 const Catalog& catalog);

}  // namespace proctor
