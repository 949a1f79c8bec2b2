#include "cli/history/import.hpp"

#include <algorithm>

#include "cli/merge/gather.hpp"
#include "history/options.hpp"
#include "history/recording.hpp"

namespace proctor::cli {
namespace {

using history::Launch;
using history::Origin;

/// Other tools give a run no id that is sure to be its own, so its content stands for one.
std::string id_by_content(const Input& input) {
  std::uint64_t hash = input.is_dated ? input.facts.start.time_since_epoch().count() : 0;
  for (const Result& result : input.facts.results) {
    hash = history::stable_hash(result.test.uid, hash * 31 + result.duration.count() * 8 +
                                                     static_cast<int>(result.outcome));
  }
  return std::to_string(hash);
}

void settle_origin(Origin& origin, const Input& input, const RunChoice& choice) {
  if (choice.branch) {
    // Whatever is said of a pull request's run, it never becomes history.
    if (!origin.pull_request.empty()) return;
    origin = history::origin_of(CiBuild{*choice.branch}, origin.build);
  } else if (!input.facts.ci) {
    origin = history::origin_of(ci_build(), origin.build);
    if (origin.kind == Origin::Kind::local && !input.is_own) origin.kind = Origin::Kind::any_branch;
  }
}

std::vector<Launch> launches_in(const std::vector<Input>& runs, const RunChoice& choice) {
  std::vector<Launch> launches;
  for (const Input& input : runs) {
    const std::string id = input.is_own ? input.facts.id : id_by_content(input);
    for (Launch& launch : history::launches_of(input.facts)) {
      launch.run_id = id;
      launch.suite = {choice.executable.value_or(launch.suite.executable),
                      choice.configuration.value_or(launch.suite.configuration)};
      settle_origin(launch.origin, input, choice);
      if (input.is_merged()) launch.merged_until = input.facts.finish;
      launches.push_back(std::move(launch));
    }
  }
  // A merge gives way to its own inputs.
  std::stable_partition(launches.begin(), launches.end(),
                        [](const Launch& launch) { return !launch.merged_until; });
  return launches;
}

}  // namespace

Imported import_reports(const Paths& reports, const std::filesystem::path& file,
                        const RunChoice& choice) {
  RunState store{{}};
  const Gathered gathered = gather(reports, {}, store);
  const std::vector<Launch> launches = launches_in(gathered.runs, choice);
  try {
    return {gathered.runs.size(), history::record(file, launches, {.may_be_known = true})};
  } catch (const std::runtime_error& error) {
    throw std::runtime_error{history::complaint_about(file, error)};
  }
}

void record_merged_runs(const std::vector<Input>& runs, const Settings& settings, RunState& run) {
  if (!settings.has(history::options::file)) return;
  const std::filesystem::path file = settings.text(history::options::file);
  const auto days = settings.integer(history::options::days).value_or(history::usual_days);
  try {
    history::record(file, launches_in(runs, {}),
                    {.may_be_known = true, .prunes_beyond = static_cast<int>(days)});
  } catch (const std::runtime_error& error) {
    history::warn_about(file, error, run);
  }
}

}  // namespace proctor::cli
