#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <proctor/dumps.hpp>
#include <proctor/reporting.hpp>
#include <stdexcept>

#include "settings/core_options.hpp"

namespace proctor {
namespace {

std::string expand_for_dump(std::string_view pattern, std::string_view process_name,
                            const RunFacts& facts) {
  constexpr std::string_view own_name = "{pname}";
  std::string name = process_name.empty() ? std::string{own_name} : safe_file_name(process_name);
  // A process can give itself any name, also one that reads as a placeholder.
  if (!process_name.empty()) std::erase_if(name, [](char c) { return c == '{' || c == '}'; });
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const std::pair<std::string_view, std::string> tokens[] = {
      {"%p", "{pid}"},
      {"%e", name},
      {own_name, name},
      {"%h", safe_file_name(facts.machine)},
      {"%t", std::to_string(std::chrono::floor<std::chrono::seconds>(now).count())}};
  std::string expanded;
  while (!pattern.empty()) {
    const auto* const token = std::ranges::find_if(
        tokens, [&](const auto& each) { return pattern.starts_with(each.first); });
    const bool is_token = token != std::end(tokens);
    expanded += is_token ? std::string_view{token->second} : pattern.substr(0, 1);
    pattern.remove_prefix(is_token ? token->first.size() : 1);
  }
  return expanded;
}

void warn_once(std::string text, Run& run) {
  const auto& notes = run.facts().notes;
  if (std::ranges::find(notes, text, &Note::text) != notes.end()) return;
  run.add_note(Severity::warning, std::move(text));
}

}  // namespace

inline namespace PROCTOR_ABI {

DumpType dump_type(std::string_view choice) {
  if (choice == "Triage") return DumpType::triage;
  if (choice == "Heap") return DumpType::heap;
  return choice == "Full" ? DumpType::full : DumpType::mini;
}

std::filesystem::path dump_path(std::string_view pattern, int pid, const Settings& settings,
                                const RunFacts& facts, std::string_view process_name) {
  const auto wanted = settings.result_path(expand_for_dump(pattern, process_name, facts), pid);
  auto path = wanted;
  for (int number = 2; std::ranges::count(facts.artifacts, path, &Artifact::path) > 0; ++number) {
    path.replace_filename(file_name_with(wanted.filename(), fmt::format("_{}", number)));
  }
  return path;
}

bool allows_another_dump(std::size_t count, const Settings& settings, Run& run) {
  const std::int64_t most = settings.integer(options::max_dumps).value_or(0);
  if (static_cast<std::int64_t>(count) < most) return true;
  warn_once(fmt::format("The cap of --max-dumps {} is reached. Later crashes and hangs get no "
                        "dump; their results still hold their stacks.",
                        most),
            run);
  return false;
}

bool keep_dump(Process& process, DumpType type, const Artifact& dump, const Settings& settings,
               Run& run) {
  const auto megabytes =
      static_cast<std::uint64_t>(settings.integer(options::max_dumps_size).value_or(0));
  std::uint64_t room = megabytes << 20U;
  std::size_t count = 0;
  for (const Artifact& artifact : run.facts().artifacts) {
    if (!artifact.description.ends_with("dump")) continue;
    ++count;
    std::error_code is_gone;
    const std::uint64_t size = file_size(artifact.path, is_gone);
    if (!is_gone) room -= std::min(room, size);
  }
  if (!allows_another_dump(count, settings, run)) return false;
  try {
    process.dump(type, dump.path, room);
  } catch (const std::length_error&) {
    warn_once(fmt::format("The cap of --max-dumps-size {} (MiB) is reached. A dump that does not "
                          "fit is left out; its result still holds the stack.",
                          megabytes),
              run);
    return false;
  } catch (const std::exception& error) {
    run.add_note(Severity::warning,
                 fmt::format("No {} could be written: {}.", dump.description, error.what()));
    return false;
  }
  run.add_artifact(dump);
  return true;
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
