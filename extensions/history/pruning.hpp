#pragma once

#include "sqlite.hpp"

namespace proctor::history {

/// Removes what is older than the longest window that the file has served, `days` included, and
/// the oldest runs of tests that have very many. Call it in a transaction.
void prune(Database& database, int days);

}  // namespace proctor::history
