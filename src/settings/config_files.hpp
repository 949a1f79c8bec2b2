#pragma once

#include <filesystem>
#include <proctor/result.hpp>
#include <string>
#include <vector>

#include "settings/catalog.hpp"
#include "settings/state.hpp"

namespace proctor {

struct ConfigFiles {
  std::vector<std::filesystem::path> paths;  ///< Nearest first.
  std::vector<Layer> layers;                 ///< The chosen profile of each, then the rest of each.
  std::vector<std::string> warnings;
};

/// Reads the file of `--config-file`, or else those that the search finds. Throws `UsageError`.
[[nodiscard]] ConfigFiles read_config_files(const Executable& executable, const Layer& command_line,
                                            const Catalog& catalog);

}  // namespace proctor
