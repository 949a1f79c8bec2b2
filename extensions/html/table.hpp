#pragma once

#include <proctor/run.hpp>

#include "json.hpp"

namespace proctor::html {

/// Adds what every result has to `data`: `table`, and the `places` and `executables` it refers to.
void write_table(const RunFacts& facts, Object& data, Output& output);

}  // namespace proctor::html
