#include "history_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "options.hpp"

namespace proctor::azdo {

using namespace std::chrono_literals;

HistorySource::HistorySource(std::shared_ptr<Project> project, const Settings& settings)
    : project_{std::move(project)},
      service_{*project_},
      flaky_days_{static_cast<int>(settings.integer(options::flaky_history).value_or(0))},
      slow_days_{static_cast<int>(settings.integer(options::slow_history).value_or(0))},
      slow_rule_{settings.number(options::slow_multiplier).value_or(0),
                 static_cast<std::size_t>(settings.integer(options::slow_min_sample).value_or(0))} {
}

HistorySource::~HistorySource() { finish_loading(0ms); }

void HistorySource::begin(Run& run) {
  run.require(Need::results);
  draws_every_past_ = run.needs(Need::past);
}

void HistorySource::start(const RunFacts& facts) {
  if (history_) return;
  history_.emplace(facts, std::max(flaky_days_, slow_days_));
  failure_ = project_->obstacle({definition_variable(), branch_variable()});
  try {
    if (failure_.empty()) loader_ = std::thread{&HistorySource::load, this};
  } catch (const std::system_error& error) {
    failure_ = error.what();
  }
  if (!loader_.joinable()) has_ended_ = true;
}

void HistorySource::load() {
  try {
    history_->load(service_);
  } catch (const std::exception& error) {
    failure_ = error.what();
  }
  has_ended_ = true;
}

void HistorySource::finish_loading(std::chrono::milliseconds patience) {
  service_.set_deadline(Clock::now() + patience);
  if (loader_.joinable()) loader_.join();
}

bool HistorySource::needs_past(const Result& result) const {
  return flaky_days_ > 0 && !result.test.is_phase && is_failure(result.outcome);
}

bool HistorySource::needs_pace(const Result& result) const {
  return slow_days_ > 0 && result.outcome == Outcome::passed && result.duration > slow_floor;
}

std::optional<Pace> HistorySource::known_pace(const Test& test, const SlowRule& rule) const {
  const auto past = has_ended_ ? history_->past_of(test, slow_days_) : std::nullopt;
  return past ? pace_of(*past, rule) : std::nullopt;
}

std::optional<Duration> HistorySource::slow_threshold(const Test& test) const {
  if (!has_ended_) return std::nullopt;
  if (const auto pace = known_pace(test, slow_rule_)) return pace->limit;
  // Too few samples to call it slow sooner are still enough to show that it always takes long.
  const auto guess = known_pace(test, {slow_rule_.multiplier, 1});
  return std::max<Duration>(60s, guess ? guess->limit : Duration{});
}

Judgement HistorySource::judge(const Result& result) {
  Judgement judgement;
  if (!has_ended_ || result.test.is_phase) return judgement;
  if (needs_past(result) || (draws_every_past_ && !is_failure(result.outcome))) {
    judgement.past = history_->past_of(result.test, flaky_days_ > 0 ? flaky_days_ : slow_days_);
  }
  if (needs_pace(result)) judgement.pace = known_pace(result.test, slow_rule_);
  return judgement;
}

void HistorySource::review(Run& run, const Amend& amend) {
  const auto& results = run.facts().results;
  start(run.facts());
  const bool is_needed = std::ranges::any_of(
      results, [&](const Result& result) { return needs_past(result) || needs_pace(result); });
  const bool is_cancelled = std::ranges::count(results, Outcome::cancelled, &Result::outcome) > 0;
  // The short wait is enough to learn that the service refuses. The long one stays within 10 s.
  finish_loading(is_needed && !is_cancelled ? 9000ms : 2000ms);

  if (!failure_.empty() && history_->run_count() == 0) {
    omission_ = {"history", failure_};
  } else if (!failure_.empty() && is_needed) {
    omission_ = {fmt::format("history before the newest {} runs", history_->run_count()), failure_};
  }
  for (std::size_t index = 0; index < results.size(); ++index) amend(index, judge(results[index]));
}

}  // namespace proctor::azdo
