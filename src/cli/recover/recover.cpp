#include "cli/recover/recover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/usage_error.hpp>

#include "cli/printing.hpp"
#include "cli/recover/places.hpp"
#include "cli/recover/rebuild.hpp"
#include "controller/ledger.hpp"
#include "controller/scratch.hpp"

namespace proctor::cli {
namespace {

bool is_run_folder(const std::filesystem::path& path) {
  return path.filename().native().starts_with(journal::run_folder_prefix) && !path.has_extension();
}

Paths find_run_folders(const std::filesystem::path& directory) {
  if (is_run_folder(directory)) return {directory};
  Paths folders;
  for (const auto& entry : std::filesystem::directory_iterator{directory}) {
    std::error_code gone;
    if (!is_directory(entry.symlink_status(gone))) continue;
    try {
      std::ranges::move(find_run_folders(entry), std::back_inserter(folders));
    } catch (const std::filesystem::filesystem_error& error) {
      print_warning(
          fmt::format("cannot search {}: {}", entry.path().string(), error.code().message()));
    }
  }
  std::ranges::sort(folders);
  return folders;
}

/// Returns false if no run has left anything there.
bool recover_run(const std::filesystem::path& folder) {
  const auto path = folder / journal::ledger_name;
  const auto has_journal = [&] { return exists(folder / journal::file_name); };
  if (!is_regular_file(symlink_status(path))) {
    if (has_journal()) print_warning(folder.string() + " has no ledger, so it is left alone");
    return false;
  }
  os::Fd file = os::open_to_update(path);
  if (!os::try_lock(file.get(), path.native())) {
    print_line(folder.string() + " is left alone: its run, or another recovery, is still going.");
    return true;
  }
  // The run may have ended well since it was found, or be about to take the lock.
  if (!exists(path) || (std::filesystem::is_empty(path) && !has_journal())) return false;

  StoredFile ledger{std::move(file), path, journal::ledger_magic};
  RunState run{{}};
  Remains remains = read_remains(ledger, folder, run);
  rebuild_run(folder, remains, run);
  const Paths reports = place_reports(remains, run);
  judge_by_results(run);
  write_reports(run, reports);

  print_line(fmt::format("Recovered a run of {} from {}", run.facts().executables.front().name,
                         folder.string()));
  print_problems(run.facts().notes, 0);
  print_verdict(run.facts());
  if (remains.damage.empty()) {
    discard_run_folder(folder);
  } else {
    print_line(folder.string() + " is kept, because not all of it could be read.");
  }
  return true;
}

}  // namespace

void recover_runs(const std::filesystem::path& directory) {
  if (!is_directory(directory)) throw UsageError{directory.string() + " is not a directory"};
  std::size_t found = 0;
  std::size_t failed = 0;
  for (const auto& folder : find_run_folders(canonical(directory))) {
    try {
      if (recover_run(folder)) ++found;
    } catch (const std::exception& error) {
      print_error(error.what());
      ++failed;
    }
  }
  remove_abandoned_scratch();
  if (failed > 0) throw std::runtime_error{fmt::format("runs that were not recovered: {}", failed)};
  if (found == 0) print_line("No killed run was found in " + directory.string());
}

}  // namespace proctor::cli
