#pragma once

#include "settings/catalog.hpp"
#include "settings/state.hpp"

namespace proctor {

// Both throw `UsageError`.

/// The variables that options declare, which beat the command line.
[[nodiscard]] Layer read_option_variables(const Catalog& catalog);

/// Variables that spell a key of the config file, such as `commandLineOptions__timeout`.
[[nodiscard]] Layer read_environment_keys(const Catalog& catalog);

}  // namespace proctor
