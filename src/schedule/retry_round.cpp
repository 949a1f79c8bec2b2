#include "schedule/retry_round.hpp"

#include <algorithm>

#include "schedule/nesting.hpp"
#include "settings/core_options.hpp"
#include "settings/values.hpp"

namespace proctor {
namespace {

bool goes_through(std::string_view suite, const Test& phase) {
  return phase.serves(suite) || is_within(suite, phase.suite);
}

}  // namespace

RetryRound::RetryRound(RunState& run, std::size_t first, const std::vector<std::size_t>& wanted)
    : run_{&run}, first_{first} {
  for (const std::size_t place : wanted) {
    const Result& result = run.facts().results.at(place);
    if (place < first || !is_failure(result.outcome)) continue;
    (result.test.is_phase ? failed_phases_ : failed_tests_).push_back(place);
  }
}

std::vector<std::size_t> RetryRound::places_where(
    const std::function<bool(const Result&)>& holds) const {
  std::vector<std::size_t> places;
  for (std::size_t place = first_; place < run_->facts().results.size(); ++place) {
    if (holds(at(place))) places.push_back(place);
  }
  return places;
}

std::vector<std::size_t> RetryRound::tests_of_phases() const {
  return places_where([&](const Result& result) {
    return !result.test.is_phase && !is_failure(result.outcome) &&
           std::ranges::any_of(failed_phases_, [&](std::size_t phase) {
             return goes_through(result.test.suite, at(phase).test);
           });
  });
}

std::vector<std::size_t> RetryRound::skipped_tests() const {
  return places_where([](const Result& result) { return result.outcome == Outcome::skipped; });
}

std::set<std::size_t> RetryRound::tests_of_lost_processes(const Settings& settings) const {
  std::map<int, std::vector<const Result*>> lost;  // By host.
  for (const auto* failed : {&failed_tests_, &failed_phases_}) {
    for (const std::size_t place : *failed) {
      if (has_lost_process(at(place).outcome)) lost[at(place).host].push_back(&at(place));
    }
  }
  const Isolation usual = parse_isolation(settings.text(options::isolation));
  const auto places = places_where([&](const Result& result) {
    const auto ends = lost.find(result.host);
    if (ends == lost.end() || result.outcome != Outcome::passed || result.was_retried())
      return false;
    const Test& test = result.test;
    const Isolation isolation = settings.rule_for(test.uid).isolation.value_or(usual);
    return std::ranges::any_of(ends->second, [&](const Result* end) {
      if (result.start > end->start) return false;
      // It runs with that phase.
      if (end->test.is_phase && goes_through(test.suite, end->test)) return false;
      return isolation == Isolation::none ||
             (isolation == Isolation::suite && end->test.suite == test.suite);
    });
  });
  return {places.begin(), places.end()};
}

void RetryRound::direct(Pass::Plan& plan, const std::vector<std::size_t>& places) {
  plan.orders.selects_by_uid = true;
  plan.orders.uids.clear();
  for (const std::size_t place : places) {
    auto& own = awaited_[at(place).test.uid];
    if (own.empty()) plan.orders.uids.push_back(at(place).test.uid);
    own.push_back(place);
  }
  plan.adds_to_plan = false;
  plan.purpose = journal::Purpose::retries;
  plan.rounds = 1;
  plan.runs_of = [this](const std::string& uid, std::size_t /*rounds*/) {
    return awaited_[uid].size();
  };
  plan.take = [this](Result result) {
    result.test.is_phase ? take_phase(std::move(result)) : take_test(std::move(result));
  };
  if (failed_phases_.empty()) return;
  plan.phase_passed = [this](Result phase) {
    Result& latest = passed_phases_[phase.test.uid];
    latest = std::move(phase);
  };
}

void RetryRound::take_test(Result result) {
  if (result.outcome == Outcome::passed || result.outcome == Outcome::failed) {
    suites_that_ran_.insert(result.test.suite);
  } else if (result.outcome != Outcome::skipped) {
    suites_cut_short_.insert(result.test.suite);
  }
  auto& places = awaited_[result.test.uid];
  // Two tests may have one name, and then both run.
  if (places.empty()) {
    if (is_failure(result.outcome)) return run_->add_result(std::move(result));
    return run_->emit(ResultSetAside{result});
  }
  const std::size_t place = places.front();
  places.pop_front();
  if (!is_telling_retry(at(place), result)) return run_->emit(ResultSetAside{result});
  run_->add_attempt(place, std::move(result));
}

void RetryRound::take_phase(Result result) {
  const bool is_first_of_round = phases_failed_again_.insert(result.test.uid).second;
  for (const std::size_t place : places_where([&](const Result& earlier) {
         return earlier.test.is_phase && earlier.test.uid == result.test.uid;
       })) {
    const Outcome outcome = at(place).outcome;
    if (outcome == result.outcome && !is_first_of_round) return;
    // A crash that is final must not turn into a lesser failure.
    if (outcome == result.outcome || outcome == Outcome::passed ||
        (is_first_of_round && std::ranges::count(failed_phases_, place) > 0)) {
      return run_->add_attempt(place, std::move(result));
    }
  }
  run_->add_result(std::move(result));
}

bool RetryRound::has_proved(const Test& phase) const {
  const auto is_served = [&](std::string_view suite) { return goes_through(suite, phase); };
  const auto is_missing = [&](const auto& entry) {
    return !entry.second.empty() && is_served(at(entry.second.front()).test.suite);
  };
  // A process that was lost may have taken with it what the phase would have objected to.
  const auto lost_process = [&](const Result& other) {
    return other.test.is_phase && other.outcome != Outcome::failed &&
           phases_failed_again_.contains(other.test.uid) && is_served(other.test.suite);
  };
  return passed_phases_.contains(phase.uid) && !phases_failed_again_.contains(phase.uid) &&
         std::ranges::any_of(suites_that_ran_, is_served) &&
         std::ranges::none_of(suites_cut_short_, is_served) &&
         std::ranges::none_of(awaited_, is_missing) && places_where(lost_process).empty();
}

void RetryRound::clear_phases() {
  for (const std::size_t place : failed_phases_) {
    if (!has_proved(at(place).test)) continue;
    const Result& passed = passed_phases_.at(at(place).test.uid);
    Result attempt;
    attempt.test = passed.test;
    attempt.host = passed.host;
    attempt.start = passed.start;
    attempt.duration = passed.duration;
    run_->add_attempt(place, std::move(attempt));
  }
}

}  // namespace proctor
