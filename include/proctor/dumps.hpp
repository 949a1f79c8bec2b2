// What crash dumps and hang dumps have in common, their cap included.
#pragma once

#include <cstddef>
#include <filesystem>
#include <proctor/process.hpp>
#include <proctor/run.hpp>
#include <proctor/settings.hpp>
#include <proctor/version.hpp>
#include <string_view>

namespace proctor {
inline namespace PROCTOR_ABI {

/// `choice` is `Mini`, `Triage`, `Heap` or `Full`.
[[nodiscard]] DumpType dump_type(std::string_view choice);

/// As `Settings::result_path`, with `%p`, `%e`, `%h` and `%t` too. The name gains a number if an
/// artifact has it already. If given, `process_name` stands for `{pname}` and `%e`.
[[nodiscard]] std::filesystem::path dump_path(std::string_view pattern, int pid,
                                              const Settings& settings, const RunFacts& facts,
                                              std::string_view process_name = {});

/// Whether `--max-dumps` allows another after `count`. The first refusal adds a warning.
[[nodiscard]] bool allows_another_dump(std::size_t count, const Settings& settings, Run& run);

/// Writes `dump` and adds it to the run, unless that would pass a cap or fails, of which a warning
/// tells. Its description must end in `dump`: that is how the run's dumps are counted.
bool keep_dump(Process& process, DumpType type, const Artifact& dump, const Settings& settings,
               Run& run);

}  // namespace PROCTOR_ABI
}  // namespace proctor
