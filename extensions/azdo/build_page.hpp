// What `--report-azdo` puts on the build's page.
#pragma once

#include <cstddef>
#include <proctor/run.hpp>
#include <proctor/settings.hpp>
#include <string>
#include <string_view>

#include "reporter/repository.hpp"

namespace proctor::azdo {

/// A `task.logissue` command about no file.
[[nodiscard]] std::string issue_command(Severity severity, std::string_view text);

/// Returns how many warnings it issued.
std::size_t annotate(Run& run, const Settings& settings, const reporter::Repository& repository);

/// Writes the summary, and has the agent take it. Throws if it cannot be written.
void add_summary(Run& run, const Settings& settings, const reporter::Repository& repository);

}  // namespace proctor::azdo
