#include "cli/merge/merge.hpp"

#include <fmt/format.h>

#include <map>
#include <proctor/guid.hpp>
#include <proctor/usage_error.hpp>

#include "cli/history/import.hpp"
#include "cli/merge/attachments.hpp"
#include "cli/merge/combine.hpp"
#include "cli/merge/extensions.hpp"
#include "cli/merge/gather.hpp"
#include "cli/printing.hpp"
#include "settings/spelling.hpp"

namespace proctor::cli {
namespace {

/// A run without results or executables.
RunFacts blank_facts() {
  return {.id = std::string{GuidText{Guid::random()}},
          .start = current_time(),
          .finish = current_time()};
}

void print_others(const Paths& others) {
  constexpr std::size_t most = 10;
  for (std::size_t index = 0; index < std::min(others.size(), most); ++index) {
    print_line("Not a run's report, so not merged: " + others[index].string());
  }
  if (others.size() > most) print_line(fmt::format("and {} more", others.size() - most));
}

void warn_of_earlier_merges(const std::vector<Input>& runs, RunState& run) {
  const auto merges = std::ranges::count_if(runs, &Input::is_merged);
  if (merges == std::ssize(runs)) return;
  for (const Input& input : runs) {
    if (!input.is_merged()) continue;
    run.add_note(Severity::warning, input.path.string() +
                                        " is itself a merge. Any of its own inputs that is given "
                                        "again is counted twice.");
  }
}

/// They may be of runs that were merged from another format, but not if nothing has failed.
void tell_of_unread_failures(const Paths& files, RunState& run) {
  for (const auto& file : files) {
    const std::string text = file.string() + " holds a failure, in a format that is not merged.";
    run.add_note(Severity::warning, text);
    if (run.facts().counts.failed == 0) run.mark_incomplete(text);
  }
}

/// An earlier merge's verdict must not be taken for this one's.
void spoil_earlier_outputs(const Paths& outputs, std::string_view cause) {
  Paths stale;
  std::ranges::copy_if(outputs, std::back_inserter(stale), [](auto& path) { return exists(path); });
  RunState run{blank_facts()};
  run.edit_facts().executables.push_back({.name = "proctor merge"});
  run.require(Need::results);
  run.add_note(Severity::information, fmt::format("{}no reports.", merge_note));
  run.mark_incomplete(fmt::format("The merge failed: {}", cause));
  run.close();
  judge_by_results(run);
  write_reports(run, stale);
}

void pass_to_extensions(RunState& run) {
  run.emit(RunStarted{});
  run.replay_results();
  const RunFacts& facts = run.facts();
  // A policy may have excused the last failure, and readers count failed results.
  if (!facts.incomplete.empty() && facts.counts.failed == facts.counts.excused) {
    run.add_result(failed_phase(facts.executables.front(), "Incomplete run", facts.incomplete,
                                facts.finish, run));
  }
  judge_by_results(run);
  run.emit(RunFinishing{});
  judge_by_results(run);
}

void merge_into(RunState& run, const Paths& inputs, const Paths& outputs, const Settings& settings,
                const Attached& extensions) {
  Gathered gathered = gather(inputs, outputs, run);
  print_others(gathered.others);
  const std::string summary =
      fmt::format("{}{} of {}.", merge_note, counted(gathered.reports, "report"),
                  counted(gathered.runs.size(), "run"));
  warn_of_earlier_merges(gathered.runs, run);
  record_merged_runs(gathered.runs, settings, run);
  combine(std::move(gathered.runs), run);
  tell_of_unread_failures(gathered.unread_failures, run);
  run.add_note(Severity::information, summary);
  extensions.join(run);
  pass_to_extensions(run);

  std::map<std::filesystem::path, Paths> by_folder;
  for (const auto& output : outputs) {
    by_folder[absolute(output).lexically_normal().parent_path()].push_back(output);
  }
  for (const auto& [folder, reports] : by_folder) {
    bring_attachments(run, folder);
    write_reports(run, reports);
  }
  print_problems(run.facts().notes, 0);
  print_line(summary);
}

}  // namespace

void merge_reports(const Paths& inputs, const Paths& outputs, const Settings& settings) {
  check_report_paths(outputs);
  const Attached extensions{settings};
  RunState run{blank_facts()};
  run.print_with(print_as_is);
  if (std::ranges::any_of(
          outputs, [](const auto& path) { return ends_with_word(path.native(), ".html"); })) {
    run.require(Need::past);
  }
  run.require(Need::results);
  try {
    merge_into(run, inputs, outputs, settings, extensions);
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    try {
      spoil_earlier_outputs(outputs, error.what());
    } catch (const std::system_error& second) {
      print_warning(second.what());
    }
    throw;
  }
  print_verdict(run.facts());
  const std::size_t printed = run.facts().notes.size();
  run.emit(RunFinished{});
  print_problems(run.facts().notes, printed);
  if (run.troubles().own_failure) throw std::runtime_error{"an extension failed"};
}

}  // namespace proctor::cli
