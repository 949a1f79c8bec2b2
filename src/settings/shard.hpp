#pragma once

#include <optional>
#include <proctor/run.hpp>

#include "settings/state.hpp"

namespace proctor {

/// The shard that `--shard` names, if it is given. Throws `UsageError`.
[[nodiscard]] std::optional<Shard> read_shard(const Setting* setting);

}  // namespace proctor
