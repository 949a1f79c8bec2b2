#include <algorithm>
#include <cstdlib>
#include <map>
#include <proctor/ci.hpp>
#include <proctor/framework.hpp>

#include "options.hpp"
#include "policies.hpp"
#include "reader.hpp"
#include "recording.hpp"

namespace proctor::history {
namespace {

/// Beyond these, failures are labelled at the end, when one read serves many.
constexpr std::size_t most_labelled_at_once = 1000;
/// Of the tests that passed, so many get their past for a report to draw.
constexpr std::size_t most_drawn = 10'000;

bool was_read_from_files(const RunFacts& facts) { return !facts.rerun_command; }

bool has_sibling_launches(const RunFacts& facts) {
  return !was_read_from_files(facts) &&
         (facts.shard || runs_under_test_runner() || std::getenv("GTEST_TOTAL_SHARDS") != nullptr);
}

std::optional<Duration> expected_duration(Sightings sightings) {
  if (sightings.empty()) return std::nullopt;
  std::vector<Duration> times;
  for (const Sighting& recent : sightings.last(std::min<std::size_t>(sightings.size(), 5))) {
    times.push_back(recent.duration());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// Recorded like failed tests, these tell `--rerun-failed` that a run's failed tests are not all
/// that was wrong with it. They never pass, so no query lists them.
constexpr std::string_view stopped_early = "\1stopped early";
constexpr std::string_view failed_outside = "\1failed outside a test";

/// Empty if the run needs none.
std::string_view mark_for(const RunFacts& facts) {
  std::string_view mark = facts.counts.not_run() > 0 ? stopped_early : "";
  for (const Result& result : facts.results) {
    if (result.test.is_phase && is_failure(result.outcome)) return failed_outside;
    if (result.outcome == Outcome::cancelled ||
        (result.outcome == Outcome::skipped &&
         result.evidence().skip_reason == after_failure_reason)) {
      mark = stopped_early;
    }
  }
  return mark;
}

/// The last run of each test. A pull request's own runs label nothing, but once it has any, they
/// alone tell what to run again.
class LastRuns {
 public:
  explicit LastRuns(std::size_t tests) : of_branch_(tests), of_request_(tests) {}

  void add(std::size_t place, Sightings sightings, const Window& window) {
    for (const Sighting& run : sightings) {
      const std::string& request = run.origin->pull_request;
      if (window.counts(*run.origin)) {
        of_branch_[place] = run.entry;
      } else if (window.ci && !request.empty() && request == window.ci->pull_request) {
        of_request_[place] = run.entry;
        has_request_run_ = true;
      }
    }
  }

  [[nodiscard]] Ending ending(std::size_t place) const {
    const auto& last = at(place);
    return last ? last->ending : Ending::passed;
  }
  [[nodiscard]] bool has_failed(std::size_t place) const {
    return ending(place) == Ending::failed || ending(place) == Ending::failed_at_times;
  }
  /// Nothing, which is less than any time, if it has not run.
  [[nodiscard]] std::optional<std::int64_t> time(std::size_t place) const {
    const auto& last = at(place);
    return last ? std::optional{last->time_ms} : std::nullopt;
  }

 private:
  [[nodiscard]] const std::optional<Entry>& at(std::size_t place) const {
    return (has_request_run_ ? of_request_ : of_branch_)[place];
  }

  std::vector<std::optional<Entry>> of_branch_;
  std::vector<std::optional<Entry>> of_request_;
  bool has_request_run_ = false;
};

class LocalHistory final : public Policy {
 public:
  explicit LocalHistory(const Settings& settings)
      : path_{settings.text(options::file)},
        days_{static_cast<int>(settings.integer(options::days).value_or(usual_days))},
        slow_rule_{settings.number(options::slow_multiplier).value_or(1),
                   static_cast<std::size_t>(settings.integer(options::slow_sample).value_or(1))},
        puts_failed_first_{settings.text(options::order) == "failed-first"},
        reruns_failed_{settings.boolean(options::rerun_failed)} {}

  void begin(Run& run) override {
    run_ = &run;
    run.require(Need::results);
    run.require(Need::build_id);
  }

  [[nodiscard]] bool must_arrange() const override { return puts_failed_first_ || reruns_failed_; }

  void arrange(Run& run, const std::vector<std::string_view>& uids,
               std::vector<Placing>& placings) override {
    std::vector<std::string_view> wanted = uids;
    wanted.insert(wanted.end(), {stopped_early, failed_outside});
    LastRuns last{wanted.size()};
    consult([&](Reader& reader) {
      const Suite suite = suite_of(run.facts().executables.front(), run.facts());
      reader.look_up(suite, wanted, [&](std::size_t place, Sightings sightings) {
        last.add(place, sightings, reader.window());
        if (place < uids.size()) placings[place].expected = expected_duration(sightings);
      });
    });
    // What was read before the damage may be only some of the failures.
    if (is_unusable_) return;
    for (std::size_t place = 0; place < uids.size(); ++place) {
      placings[place].goes_first |= puts_failed_first_ && last.ending(place) != Ending::passed;
    }
    if (reruns_failed_) keep_only_failed(last, placings);
  }

  Judgement judge(const Result& result) override {
    Judgement judgement;
    if (!is_telling(result) || !is_failure(result.outcome) || ++failures_ > most_labelled_at_once) {
      return judgement;
    }
    consult([&](Reader& reader) {
      const Executable& executable = *result.test.executable;
      const std::string_view uid = result.test.uid;
      reader.look_up(suite_of(executable, run_->facts()), {&uid, 1},
                     [&](std::size_t /*place*/, Sightings sightings) {
                       judgement = judgement_of(result, reader, sightings);
                     });
    });
    return judgement;
  }

  void review(Run& run, const Amend& amend) override {
    if (const auto wanted = still_to_judge(); !wanted.empty()) {
      consult([&](Reader& reader) { judge_late(wanted, reader, amend); });
    }
    reader_.reset();
    // The command that has read the reports records them, each under its own date.
    if (is_unusable_ || was_read_from_files(run.facts())) return;
    std::vector<Launch> launches = launches_of(run.facts());
    if (launches.empty()) return;
    Result mark;
    mark.test.uid = mark_for(run.facts());
    mark.outcome = Outcome::failed;
    if (!mark.test.uid.empty()) launches.front().results.push_back(&mark);
    try {
      record(path_, launches, {.prunes_beyond = days_});
    } catch (const std::exception& error) {
      warn_about(path_, error, run);
    }
  }

 private:
  /// Opens the file at the first call, which comes after the first host is forked.
  template <class Use>
  void consult(const Use& use) try {
    if (is_unusable_ || (!reader_ && !exists(path_))) return;
    if (!reader_) {
      const RunFacts& facts = run_->facts();
      reader_.emplace(path_, Window{.days = days_,
                                    .end = facts.start,
                                    .has_later_runs = !was_read_from_files(facts),
                                    .ci = facts.ci ? facts.ci : ci_build()});
    }
    use(*reader_);
  } catch (const std::exception& error) {
    is_unusable_ = true;
    warn_about(path_, error, *run_);
  }

  /// In `last`, the two marks follow the tests.
  void keep_only_failed(const LastRuns& last, std::vector<Placing>& placings) {
    const std::size_t count = placings.size();
    const auto stop = last.time(count);
    const auto trouble = last.time(count + 1);
    const auto is_in_doubt = [&](std::size_t place) {
      return last.time(place) < stop || (trouble && last.time(place) <= trouble);
    };
    std::size_t failed = 0;
    for (std::size_t place = 0; place < count; ++place) failed += last.has_failed(place) ? 1 : 0;
    if (failed == 0) {
      return run_->add_note(Severity::information, "No test failed last time, so all are run.");
    }
    std::size_t others = 0;
    for (std::size_t place = 0; place < count; ++place) {
      if (last.has_failed(place)) continue;
      others += is_in_doubt(place) ? 1 : 0;
      placings[place].is_left_out |= !is_in_doubt(place);
    }
    std::string text = "Running the tests that failed last time: " + std::to_string(failed) +
                       " of " + std::to_string(count);
    if (others > 0) {
      text += ", and " + std::to_string(others) +
              " more, because a run stopped early or failed outside a test";
    }
    run_->add_note(Severity::information, text + ".");
  }

  /// Launches of this very build may be other parts of this run, next to which no test is new.
  bool knows_earlier_run(Reader& reader, const Executable& executable) const {
    const RunFacts& facts = run_->facts();
    const bool is_a_part = has_sibling_launches(facts);
    return std::ranges::any_of(
        reader.origins(suite_of(executable, facts)),
        [&](const Origin* origin) { return !is_a_part || origin->build != executable.build_id; });
  }

  Judgement judgement_of(const Result& result, Reader& reader, Sightings sightings) const {
    Judgement judgement;
    Past past = reader.past_from(sightings);
    const bool has_failed = is_failure(result.outcome);
    if (!has_failed && result.duration > slow_floor) judgement.pace = pace_of(past, slow_rule_);
    if (!past.runs.empty() || (has_failed && knows_earlier_run(reader, *result.test.executable))) {
      judgement.past = std::move(past);
    }
    return judgement;
  }

  struct Wanted {
    std::vector<std::size_t> results;
    std::vector<std::string_view> uids;
  };
  using ByExecutable = std::map<const Executable*, Wanted>;

  [[nodiscard]] ByExecutable still_to_judge() const {
    const RunFacts& facts = run_->facts();
    ByExecutable by_executable;
    const std::size_t drawn = run_->needs(Need::past) ? most_drawn : 0;
    for (std::size_t index = 0; index < facts.results.size(); ++index) {
      const Result& result = facts.results[index];
      const bool is_wanted =
          is_failure(result.outcome)
              ? failures_ > most_labelled_at_once
              : index < drawn || result.duration > slow_floor || result.is_flaky();
      if (!is_wanted || !is_telling(result)) continue;
      Wanted& wanted = by_executable[result.test.executable];
      wanted.results.push_back(index);
      wanted.uids.emplace_back(result.test.uid);
    }
    return by_executable;
  }

  void judge_late(const ByExecutable& by_executable, Reader& reader, const Amend& amend) const {
    const RunFacts& facts = run_->facts();
    for (const auto& each : by_executable) {
      const Wanted& wanted = each.second;
      reader.look_up(suite_of(*each.first, facts), wanted.uids,
                     [&](std::size_t place, Sightings sightings) {
                       const std::size_t index = wanted.results[place];
                       amend(index, judgement_of(facts.results[index], reader, sightings));
                     });
    }
  }

  std::filesystem::path path_;
  int days_;
  SlowRule slow_rule_;
  bool puts_failed_first_;
  bool reruns_failed_;
  Run* run_ = nullptr;
  std::optional<Reader> reader_;
  bool is_unusable_ = false;
  std::size_t failures_ = 0;
};

}  // namespace

std::unique_ptr<Policy> make_local_history(const Settings& settings) {
  return std::make_unique<LocalHistory>(settings);
}

}  // namespace proctor::history
