#pragma once

#include <proctor/policy.hpp>

namespace proctor {

/// Adds what a policy says to the result's evidence.
void apply_judgement(Result& result, Judgement judgement);
/// Whether a failure is of a kind that a policy may excuse.
[[nodiscard]] bool is_excusable(const Result& result);
/// For an attempt that another has followed: only a final failure has a standing.
void forget_standing(Evidence& evidence);
/// For a result that was read from a report, which holds only its labels.
void restore_standing(Evidence& evidence);

}  // namespace proctor
