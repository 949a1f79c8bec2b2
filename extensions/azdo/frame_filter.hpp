#pragma once

#include <proctor/settings.hpp>

#include "reporter/repository.hpp"

namespace proctor::azdo {

/// Accepts what one of the expressions of `--report-azdo-stackframe-filter` is found in.
/// Throws `UsageError` for a mistake in them.
[[nodiscard]] reporter::Repository::Filter frame_filter(const Settings& settings);

}  // namespace proctor::azdo
