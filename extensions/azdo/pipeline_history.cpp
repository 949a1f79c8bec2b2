#include "pipeline_history.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <proctor/ci.hpp>

#include "reporter/wording.hpp"

namespace proctor::azdo {
namespace {

using reporter::url_encoded;
using reporter::variable;

constexpr std::chrono::days longest_range{7};
constexpr std::size_t runs_in_a_page = 100;
constexpr std::size_t results_in_a_page = 1000;
/// These bound the memory, whatever the service sends.
constexpr std::size_t most_runs = 2000;
constexpr std::size_t most_pages = 2000;

std::string in_query(TimePoint time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time.time_since_epoch());
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(seconds.count()));
}

/// The service's times are in UTC.
TimePoint time_of(const Json& run, TimePoint fallback) {
  for (const char* key : {"completedDate", "startedDate", "lastUpdatedDate"}) {
    std::tm parts{};
    if (::strptime(text_in(run, key).c_str(), "%Y-%m-%dT%H:%M:%S", &parts) != nullptr &&
        parts.tm_year > 70 && parts.tm_year < 300) {
      return std::chrono::system_clock::from_time_t(::timegm(&parts));
    }
  }
  return fallback;
}

std::optional<PastRun> past_run_from(const Json& result, TimePoint time) {
  PastRun run{.time = time, .outcome = PastOutcome::failed, .ci_branch = 1};
  const std::string outcome = in_lower_case(text_in(result, "outcome"));
  if (outcome == "passed") {
    const bool was_retried = in_lower_case(text_in(result, "resultGroupType")) == "rerun";
    run.outcome = was_retried ? PastOutcome::mixed : PastOutcome::passed;
  } else if (outcome != "failed" && outcome != "error" && outcome != "timeout") {
    return std::nullopt;
  }
  if (const Json& milliseconds = member(result, "durationInMs"); milliseconds.is_number()) {
    run.duration = Duration{std::llround(std::clamp(milliseconds.get<double>(), 0.0, 1e12) * 1e6)};
  }
  if (const std::string comment = text_in(result, "comment"); comment.starts_with(build_comment)) {
    run.build = std::hash<std::string>{}(comment);
  }
  return run;
}

const char* first_that_is_set(const char* first, const char* second, const char* otherwise) {
  if (!variable(first).empty()) return first;
  return variable(second).empty() ? otherwise : second;
}

std::string filter_for_this_build() {
  const std::string_view branch = variable(branch_variable());
  // For a repository on GitHub, a pull request's target is a bare name.
  const std::string ref =
      fmt::format("{}{}", branch.starts_with("refs/") ? "" : "refs/heads/", branch);
  return fmt::format("buildDefIds={}&branchName={}&isAutomated=true",
                     url_encoded(variable(definition_variable())), url_encoded(ref));
}

}  // namespace

const char* definition_variable() {
  return first_that_is_set("SYSTEM_DEFINITIONID", "BUILD_DEFINITIONID", "SYSTEM_DEFINITIONID");
}

const char* branch_variable() {
  return first_that_is_set("SYSTEM_PULLREQUEST_TARGETBRANCH", "BUILD_SOURCEBRANCH",
                           "BUILD_SOURCEBRANCH");
}

PipelineHistory::PipelineHistory(const RunFacts& facts, int days)
    : now_{std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now())},
      days_{days},
      filter_{filter_for_this_build()},
      own_build_{variable("BUILD_BUILDID")},
      configuration_{in_lower_case(facts.configuration)} {
  for (const Executable& executable : facts.executables) by_executable_[executable.name];
}

void PipelineHistory::load(Service& service) {
  const TimePoint oldest = now_ - std::chrono::days{days_};
  constexpr int most_rejected = 1;
  int rejected = 0;
  for (TimePoint to = now_; to > oldest; to -= longest_range) {
    for (const TestRun& run : list_runs(service, std::max(to - longest_range, oldest), to)) {
      if (run_count_ == most_runs) throw std::length_error{"no more are read"};
      try {
        load_run(service, run);
      } catch (const ServiceError& error) {
        // A run may have been deleted since it was listed.
        if (error.kind != ServiceError::Kind::rejected || ++rejected > most_rejected) throw;
      }
    }
  }
}

std::vector<PipelineHistory::TestRun> PipelineHistory::list_runs(Service& service, TimePoint from,
                                                                 TimePoint to) {
  const std::string query = fmt::format("minLastUpdatedDate={}&maxLastUpdatedDate={}&{}&$top={}",
                                        in_query(from), in_query(to), filter_, runs_in_a_page);
  std::vector<TestRun> runs;
  std::set<std::string> tokens;
  for (std::string token; tokens.insert(token).second && tokens.size() < most_pages;) {
    const Answer page = service.call(
        {.path = "runs",
         .query = token.empty() ? query : query + "&continuationToken=" + url_encoded(token)});
    for (const Json& run : page.items()) {
      // The other shards and jobs of this build are not earlier runs.
      const bool is_own = !own_build_.empty() && text_in(member(run, "build"), "id") == own_build_;
      const bool is_open = in_lower_case(text_in(run, "state")) == "inprogress";
      if (is_own || is_open || !seen_.insert(id_in(run)).second) continue;
      runs.push_back({id_in(run), time_of(run, to),
                      in_lower_case(text_in(member(run, "buildConfiguration"), "flavor"))});
    }
    token = page.continuation;
  }
  std::ranges::sort(runs, std::greater{}, [](const TestRun& run) {
    return std::pair{run.time, run.id};
  });
  return runs;
}

bool PipelineHistory::is_of(const std::string& executable, const std::string& storage,
                            const TestRun& run) const {
  if (!configuration_.empty() && !run.flavor.empty() && run.flavor != configuration_) return false;
  // A TRX gives a path in lower case. A merge of configurations adds each to its executables'
  // names.
  std::string stored = in_lower_case(storage.substr(storage.find_last_of("/\\") + 1));
  if (stored.ends_with(".exe")) stored.resize(stored.rfind('.'));
  const std::string name = in_lower_case(executable);
  return stored.empty() || stored == name || stored == name + " (" + configuration_ + ")" ||
         name == stored + " (" + run.flavor + ")";
}

void PipelineHistory::load_run(Service& service, const TestRun& run) {
  std::map<std::pair<Tests*, std::string>, PastRun> found;
  const auto take = [&](const Json& result) {
    const auto past = past_run_from(result, run.time);
    if (!past) return;
    const std::string storage = text_in(result, "automatedTestStorage");
    for (auto& [executable, tests] : by_executable_) {
      if (!is_of(executable, storage, run)) continue;
      PastRun& known =
          found.try_emplace({&tests, text_in(result, "automatedTestName")}, *past).first->second;
      if (known.outcome != past->outcome) known.outcome = PastOutcome::mixed;
    }
  };
  for (std::size_t page = 0; page < most_pages; ++page) {
    const Answer answer = service.call(
        {.path = fmt::format("runs/{}/results", run.id),
         .query = fmt::format("$top={}&$skip={}", results_in_a_page, page * results_in_a_page)});
    std::ranges::for_each(answer.items(), take);
    if (answer.items().size() < results_in_a_page) break;
  }
  for (const auto& [key, past] : found) (*key.first)[key.second].push_back(past);
  newest_run_ = std::max(newest_run_, run.time);
  ++run_count_;
}

std::optional<Past> PipelineHistory::past_of(const Test& test, int days) const {
  const TimePoint oldest = now_ - std::chrono::days{days};
  if (newest_run_ < oldest) return std::nullopt;
  Past past{.days = days};
  const Tests& tests = by_executable_.at(test.executable->name);
  if (const auto known = tests.find(azure_name(test).joined()); known != tests.end()) {
    std::copy_if(known->second.rbegin(), known->second.rend(), std::back_inserter(past.runs),
                 [&](const PastRun& run) { return run.time >= oldest; });
  }
  // A run that was changed later is listed out of its turn.
  std::ranges::stable_sort(past.runs, {}, &PastRun::time);
  return past;
}

}  // namespace proctor::azdo
