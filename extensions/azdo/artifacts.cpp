#include "artifacts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/ci.hpp>
#include <proctor/secrets.hpp>
#include <proctor/usage_error.hpp>
#include <set>
#include <span>

#include "options.hpp"

namespace proctor::azdo {
namespace {

namespace fs = std::filesystem;
using Segments = std::span<const fs::path>;

std::vector<fs::path> segments_of(std::string path) {
  std::ranges::replace(path, '\\', '/');
  const fs::path normal = fs::path{path}.lexically_normal();
  return {normal.begin(), normal.end()};
}

/// `**` is any number of segments, and an empty last segment all that is below a folder.
bool matches_glob(Segments glob, Segments path) {
  if (glob.empty()) return path.empty();
  if (glob.front().empty()) return !path.empty();
  if (glob.front() == "**") {
    return matches_glob(glob.subspan(1), path) ||
           (!path.empty() && matches_glob(glob, path.subspan(1)));
  }
  return !path.empty() && matches_pattern(glob.front().string(), path.front().string()) &&
         matches_glob(glob.subspan(1), path.subspan(1));
}

/// `*.dmp` names what it matches, and `**/*` does not.
bool names_its_files(const std::string& glob) {
  return segments_of(glob).back().string().find_first_not_of("*?.") != std::string::npos;
}

bool has_dump(const RunFacts& facts, std::string_view kind) {
  return std::ranges::any_of(facts.artifacts, [&](const Artifact& file) {
    // Some reports keep only a file's name.
    return file.description == fmt::format("{} dump", kind) ||
           file.path.string().ends_with(fmt::format("_{}.dmp", kind));
  });
}

void check_globs(const Settings& settings, const Option& option) {
  for (const std::string& glob : settings.texts(option)) {
    const fs::path first = segments_of(glob).front();
    if (first == "/" || first == "..") {
      throw UsageError{
          fmt::format("--{}: '{}' must be relative to the results directory, and stay in it",
                      option.name, glob)};
    }
  }
}

/// All names of one file have the same.
std::pair<std::uintmax_t, fs::file_time_type> stamp_of(const fs::path& file) {
  std::error_code unreadable;
  return {file_size(file, unreadable), last_write_time(file, unreadable)};
}

}  // namespace

std::string tag_command(std::string_view tag) {
  return fmt::format("##vso[build.addbuildtag]{}\n", tag);
}

bool can_be_named(const fs::path& file) { return inert_text(file.string()) == file.string(); }

ArtifactUpload::ArtifactUpload(const Settings& settings) : settings_{settings} {
  check_globs(settings, options::include);
  check_globs(settings, options::exclude);
}

std::vector<fs::path> ArtifactUpload::files_of(const RunFacts& facts) const {
  // A file that is linked into place keeps its time.
  std::set<decltype(stamp_of({}))> known;
  const auto know = [&](const std::vector<Artifact>& files) {
    for (const Artifact& file : files) known.insert(stamp_of(file.path));
  };
  know(facts.artifacts);
  know(facts.reports);
  for (const Result& result : facts.results) {
    know(result.evidence().attachments);
    for (const Result& attempt : result.evidence().earlier_attempts)
      know(attempt.evidence().attachments);
  }
  // A file's time comes from a coarser clock.
  const auto start = start_ - std::chrono::milliseconds{10};

  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry{settings_.results_directory(),
                                              fs::directory_options::skip_permission_denied, error};
       entry != end(entry); entry.increment(error)) {
    if (entry->path().filename().string().starts_with(".proctor-")) {
      entry.disable_recursion_pending();
    } else if (is_regular_file(entry->symlink_status(error))) {
      const auto stamp = stamp_of(entry->path());
      if (stamp.second >= start || known.contains(stamp)) files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

void ArtifactUpload::upload(const fs::path& file, Run& run) const {
  const fs::path relative = file.lexically_relative(settings_.results_directory());
  const std::vector<fs::path> segments{relative.begin(), relative.end()};
  const auto matches = [&](const std::string& glob) {
    return matches_glob(segments_of(glob), segments);
  };
  const auto& includes = settings_.texts(options::include);
  if (!includes.empty() && std::ranges::none_of(includes, matches)) return;
  if (std::ranges::any_of(settings_.texts(options::exclude), matches)) return;

  const auto withhold = [&](std::string_view why) {
    run.print(inert_text(fmt::format("Not uploaded: {} ({})", relative.string(), why)) + "\n");
  };
  const auto names_it = [&](const std::string& glob) {
    return names_its_files(glob) && matches(glob);
  };
  try {
    if (is_memory_dump(file) && std::ranges::none_of(includes, names_it)) {
      return withhold("it holds the process's memory, and no include pattern names it");
    }
  } catch (const std::system_error& error) {
    return withhold(error.code().message());
  }
  if (!can_be_named(file)) return withhold("a logging command cannot hold its name");

  const fs::path name = settings_.result_path(settings_.text(options::artifact_name), 0).filename();
  run.print(fmt::format("##vso[artifact.upload containerfolder={};artifactname={}]{}\n",
                        azure_property((name / relative).parent_path().generic_string()),
                        azure_property(name.string()), azure_escaped(file.string())));
}

void ArtifactUpload::print_commands(Run& run) const {
  const RunFacts& facts = run.facts();
  const std::string_view mode = settings_.text(options::upload);
  if (mode != "files") {
    if (facts.counts.failed > 0) run.print(tag_command("has-test-failures"));
    if (has_dump(facts, "crash")) run.print(tag_command("has-crashdump"));
    if (has_dump(facts, "hang")) run.print(tag_command("has-hangdump"));
  }
  if (mode == "tags-only") return;
  for (const fs::path& file : files_of(facts)) upload(file, run);
}

}  // namespace proctor::azdo
