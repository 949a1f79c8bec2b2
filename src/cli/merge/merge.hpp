#pragma once

#include <proctor/settings.hpp>

#include "cli/write_reports.hpp"

namespace proctor::cli {

/// All of `proctor merge`. Throws unless every input was read and every output written.
void merge_reports(const Paths& inputs, const Paths& outputs, const Settings& settings);

}  // namespace proctor::cli
