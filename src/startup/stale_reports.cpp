#include "startup/stale_reports.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <system_error>

namespace proctor {

std::string set_stale_reports_aside(const Invocation& invocation) {
  std::string lines;
  for (const std::filesystem::path& report : reports_meant_by(invocation)) {
    std::error_code error;
    if (!is_regular_file(report, error)) continue;
    // Not replaced: the mistake may lie in the very option that would have named another file.
    const std::filesystem::path stale = report.native() + ".stale";
    rename(report, stale, error);
    lines += error ? fmt::format("\n{} is an earlier run's report, and cannot be renamed: {}",
                                 report.string(), error.message())
                   : fmt::format("\nAn earlier run's report is now {}", stale.string());
  }
  return lines;
}

}  // namespace proctor
