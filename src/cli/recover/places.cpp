#include "cli/recover/places.hpp"

#include <proctor/reporting.hpp>
#include <proctor/settings.hpp>

namespace proctor::cli {
namespace {

namespace fs = std::filesystem;

bool is_below(const fs::path& path, const fs::path& directory) {
  const fs::path way = path.lexically_normal().lexically_relative(directory.lexically_normal());
  return !way.empty() && *way.begin() != "..";
}

/// `path` as it is named now that the results directory is at `facts.results_directory`.
fs::path moved(const fs::path& path, const Remains& remains, const RunFacts& facts) {
  if (!is_below(path, remains.original_directory)) return path;
  return facts.results_directory / relative_reference(path, remains.original_directory);
}

bool is_inside(const fs::path& path, const RunFacts& facts) {
  return is_below(weakly_canonical(path), facts.results_directory);
}

bool is_report_of(const fs::path& path, const RunFacts& facts) {
  return Guid::parse(facts.id) && is_regular_file(path) &&
         os::read_file(path).find(facts.id) != std::string::npos;
}

fs::path with_mark_of_recovery(const fs::path& path, const RunFacts& facts) {
  constexpr std::size_t telling = 8;
  const std::string name = path.filename().string();
  // CTRF's readers look for `*.ctrf.json`.
  const std::string_view ctrf = ".ctrf.json";
  const std::string ending = name.ends_with(ctrf) ? std::string{ctrf} : path.extension().string();
  const std::string mark = "_recovered-" + safe_file_name(facts.id.substr(0, telling));
  constexpr std::size_t longest_stem = 200;
  const std::string_view stem = std::string_view{name}.substr(0, name.size() - ending.size());
  return path.parent_path() / (fitted_name(stem, longest_stem) + mark + ending);
}

}  // namespace

void find_artifacts(Remains& remains, const RunFacts& facts) {
  const auto find = [&](std::vector<Artifact>& files) {
    for (Artifact& file : std::exchange(files, {})) {
      file.path = moved(file.path, remains, facts);
      if (is_inside(file.path, facts) && is_regular_file(file.path)) {
        files.push_back(std::move(file));
      } else {
        remains.notes.push_back(
            {Severity::warning,
             file.path.string() + " is not attached: it is not in the results directory",
             facts.finish});
      }
    }
  };
  find(remains.artifacts);
  for (Result& result : remains.results) {
    Evidence& evidence = result.edit_evidence();
    for (Result& attempt : evidence.earlier_attempts) find(attempt.edit_evidence().attachments);
    find(evidence.attachments);
  }
}

Paths place_reports(const Remains& remains, RunState& run) {
  const RunFacts& facts = run.facts();
  Paths paths;
  for (const auto& [producer, requested] : remains.reports) {
    fs::path path = moved(requested, remains, facts);
    if (!has_writer(producer)) {
      run.add_note(Severity::warning, path.string() + " is not rebuilt: only the extension '" +
                                          producer + "' can write it");
      continue;
    }
    if (!is_report_of(path, facts)) {
      if (!is_inside(path, facts)) path = facts.results_directory / path.filename();
      if (exists(path)) path = with_mark_of_recovery(path, facts);
    }
    paths.push_back(std::move(path));
  }
  // The journals are removed next, and their results must not go with them.
  if (paths.empty()) {
    const std::string name = safe_file_name(facts.executables.front().name) + ".trx";
    paths.push_back(with_mark_of_recovery(facts.results_directory / name, facts));
  }
  return paths;
}

}  // namespace proctor::cli
