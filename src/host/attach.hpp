#pragma once

#include <proctor/framework.hpp>

namespace proctor {

/// Sends the files that were attached so far, and all later ones, through `host`.
void begin_attaching(Host::State& host);

}  // namespace proctor
