#pragma once

#include <filesystem>
#include <proctor/output.hpp>
#include <proctor/process.hpp>
#include <proctor/run.hpp>
#include <proctor/settings.hpp>
#include <string_view>
#include <vector>

/// The files that a crash leaves beside its dump.
namespace proctor::crashdump {

struct CrashPaths {
  std::filesystem::path dump;
  std::filesystem::path report;
  std::filesystem::path sequence;
  std::filesystem::path console;
};

/// `pattern` names the dump, and the others follow from it. None is an artifact of `run` already.
[[nodiscard]] CrashPaths crash_paths(std::string_view pattern, int pid, const Settings& settings,
                                     const RunFacts& run);

/// Every thread's stack, as JSON.
void write_crash_report(int pid, const std::vector<ThreadStack>& threads, Output& output);

void write_crash_message(const Result& blamed, Output& output);

}  // namespace proctor::crashdump
