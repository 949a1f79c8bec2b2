#pragma once

#include "document.hpp"

namespace proctor::trx {

/// Writes the `ResultSummary` element.
void write_summary(const Run& run, Identity& identity, Output& output);

}  // namespace proctor::trx
