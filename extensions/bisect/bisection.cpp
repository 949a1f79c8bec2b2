#include "bisection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

namespace proctor::bisect {
namespace {

/// A test that fails by chance would otherwise lead the search to an innocent one.
constexpr int confirmations = 3;

std::vector<std::string> joined(std::span<const std::string> first,
                                std::span<const std::string> second) {
  std::vector<std::string> both{first.begin(), first.end()};
  both.insert(both.end(), second.begin(), second.end());
  return both;
}

std::string count_earlier(std::size_t count) {
  return fmt::format("{} earlier test{}", count, count == 1 ? "" : "s");
}

}  // namespace

void Bisection::drive(Session& session) {
  session_ = &session;
  const std::vector<Test> tests = session.list();
  if (is_stopped()) return;
  const auto victim = std::ranges::find(tests, victim_, &Test::uid);
  if (victim == tests.end()) {
    return session.refuse(fmt::format(
        "--bisect: no selected test has the uid '{}'; --list-tests shows the uids", victim_));
  }
  Uids earlier;
  std::ranges::transform(tests.begin(), victim, std::back_inserter(earlier), &Test::uid);

  std::string finding = investigate(earlier);
  const bool has_failed = shown_ && is_failure(shown_->outcome);
  if (shown_) session.add(std::move(*shown_));
  if (!has_failed && aftermath_) {
    finding += fmt::format("\n{} fails after it, though.", aftermath_->test.uid);
    session.add(std::move(*aftermath_));
  }
  if (!is_stopped()) session.run().add_note(Severity::information, finding);
}

std::string Bisection::investigate(const Uids& earlier) {
  std::string by_chance = fmt::format(
      "{} does not fail reproducibly: after the same tests it both passes and fails. --stress "
      "measures how often.",
      victim_);
  if (fails_after({})) {
    if (!always(true, {})) return by_chance;
    return fmt::format("{} fails alone, so no other test is to blame. Reproduce it:\n  {}", victim_,
                       command_for({}));
  }
  if (!fails_after(earlier)) {
    if (shown_ && shown_->outcome == Outcome::skipped) {
      return victim_ + " is skipped, so there is nothing to bisect.";
    }
    return fmt::format(
        "{} does not fail, alone or after its {}. Give the filter, shuffle and seed of the run in "
        "which it failed, or try --stress.",
        victim_, count_earlier(earlier.size()));
  }
  const Uids culprits = find_culprits(company_);
  if (culprits.empty() || !always(false, {}) || !always(true, culprits)) return by_chance;
  return fmt::format("{} passes alone, and fails after {}:\n  {}\nReproduce it:\n  {}", victim_,
                     culprits.size() == 1 ? "this test" : "these tests together",
                     fmt::join(culprits, "\n  "), command_for(culprits));
}

Bisection::Uids Bisection::find_culprits(Uids suspects) {
  Uids culprits;
  // The victim fails after the suspects and the culprits, and passes after the culprits alone. So
  // the shortest start of the suspects with which it fails ends in another culprit.
  while (!suspects.empty() && (culprits.empty() || !fails_after(culprits))) {
    std::size_t passing = 0;
    std::size_t failing = suspects.size();
    while (failing - passing > 1) {
      const std::size_t middle = (passing + failing) / 2;
      (fails_after(joined(std::span{suspects}.first(middle), culprits)) ? failing : passing) =
          middle;
    }
    culprits.insert(culprits.begin(), suspects[passing]);
    suspects.resize(passing);
  }
  // A test that only countered one that has since been dropped is no longer needed.
  for (std::size_t index = 1; index < culprits.size();) {
    Uids others = culprits;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(index));
    if (fails_after(others)) {
      culprits = std::move(others);
      index = culprits.size() > 1 ? 0 : 1;
    } else {
      ++index;
    }
  }
  return culprits;
}

bool Bisection::always(bool fails, const Uids& earlier) {
  for (int time = 0; time < confirmations; ++time) {
    if (fails_after(earlier) != fails) return false;
  }
  return true;
}

bool Bisection::fails_after(const Uids& earlier) {
  if (is_stopped()) return true;
  std::optional<Result> own;
  std::optional<Result> phase;
  int host = 0;
  company_.clear();
  const Trial trial{.uids = joined(earlier, std::span{&victim_, 1}), .in_one_host = true};
  session_->try_out(trial, [&](Result result) {
    if (own) {
      if (result.test.is_phase && !aftermath_) aftermath_ = std::move(result);
      return;
    }
    // After a crash or a timeout, the rest runs in a clean process.
    if (result.host != 0 && std::exchange(host, result.host) != result.host) company_.clear();
    if (result.test.is_phase) {
      phase = std::move(result);
    } else if (result.test.uid == victim_) {
      own = std::move(result);
    } else {
      company_.push_back(std::move(result.test.uid));
    }
  });
  // What the earlier tests left may break the victim's set-up, so that it never starts.
  const bool is_blocked =
      phase && (!own || (own->outcome == Outcome::skipped && phase->test.serves(own->test.suite)));
  if (is_blocked) own = std::move(phase);
  const bool fails = own && is_failure(own->outcome);
  if (shown_ && is_stopped()) return true;
  if (fails || !shown_ || !is_failure(shown_->outcome)) shown_ = std::move(own);
  session_->run().add_note(
      Severity::information,
      fmt::format("Bisect run {}: {} {}.", ++runs_, fails ? "fails" : "does not fail",
                  earlier.empty() ? "alone" : "after " + count_earlier(earlier.size())));
  return fails;
}

std::string Bisection::command_for(Uids earlier) const {
  earlier.push_back(victim_);
  return session_->run().facts().command_with("filter-uid", earlier);
}

}  // namespace proctor::bisect
