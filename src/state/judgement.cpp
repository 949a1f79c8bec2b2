#include "state/judgement.hpp"

#include <algorithm>
#include <tuple>

namespace proctor {
namespace {

void add_label(Evidence& evidence, std::string_view label) {
  if (std::ranges::count(evidence.labels, label) == 0) evidence.labels.emplace_back(label);
}

/// Of two sources, the one that knows more runs decides, and in a tie the graver answer.
bool yields_to(const Standing& old, const Standing& fresh) {
  return std::tuple{fresh.total, old.kind, old.days} >
         std::tuple{old.total, fresh.kind, fresh.days};
}

void apply_past(Result& result, Past past) {
  Evidence& evidence = result.edit_evidence();
  if (is_failure(result.outcome) && result.outcome != Outcome::cancelled) {
    const Standing standing = classify(past);
    const bool was_judged_here = evidence.standing && evidence.past.days > 0;
    if (was_judged_here && !yields_to(*evidence.standing, standing)) return;
    forget_standing(evidence);
    evidence.standing = standing;
    evidence.labels.insert(evidence.labels.begin(), label_of(standing));
  } else if (past.runs.size() < evidence.past.runs.size()) {
    return;
  }
  const auto kept = static_cast<std::ptrdiff_t>(std::min(past.runs.size(), recent_runs));
  evidence.past = {past.days, {past.runs.end() - kept, past.runs.end()}};
}

void apply_pace(Result& result, const Pace& pace) {
  if (result.outcome != Outcome::passed || result.duration <= pace.limit) return;
  Evidence& evidence = result.edit_evidence();
  if (evidence.slow && evidence.slow->samples >= pace.samples) return;
  evidence.slow = pace;
  std::erase_if(evidence.labels, [](const std::string& old) { return old.starts_with("slow: "); });
  evidence.labels.push_back(label_of(result.duration, pace));
}

}  // namespace

void apply_judgement(Result& result, Judgement judgement) {
  if (!judgement.label.empty()) add_label(result.edit_evidence(), judgement.label);
  if (result.test.is_phase) return;
  if (judgement.excused && is_excusable(result)) result.edit_evidence().excused = true;
  if (judgement.quarantined) {
    result.edit_evidence().quarantined = true;
    add_label(result.edit_evidence(), quarantine_label);
  }
  if (judgement.past) apply_past(result, std::move(*judgement.past));
  if (judgement.pace) apply_pace(result, *judgement.pace);
}

bool is_excusable(const Result& result) {
  return !result.test.is_phase &&
         (result.outcome == Outcome::failed || result.outcome == Outcome::timed_out) &&
         std::ranges::count(result.evidence().earlier_attempts, Outcome::errored,
                            &Result::outcome) == 0;
}

void forget_standing(Evidence& evidence) {
  if (evidence.standing) std::erase(evidence.labels, label_of(*evidence.standing));
  evidence.standing.reset();
  evidence.past = {};
}

void restore_standing(Evidence& evidence) {
  for (const std::string& label : evidence.labels) {
    if (label == quarantine_label) evidence.quarantined = true;
    if (!evidence.standing) evidence.standing = standing_from(label);
  }
}

}  // namespace proctor
