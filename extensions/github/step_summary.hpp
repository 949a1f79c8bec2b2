#pragma once

#include <filesystem>
#include <proctor/run.hpp>

#include "reporter/repository.hpp"

namespace proctor::github {

/// Adds the run's summary to the step's, which other executables may be adding to as well.
/// Throws if it cannot be written, or if the step has no room left.
void append_summary(const std::filesystem::path& file, const RunFacts& facts,
                    const reporter::Repository& repository);

}  // namespace proctor::github
