#include "terminal/highlights.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace proctor {
namespace {

/// Brent's way of finding a cycle: one comparison a step notices any repetition within a few
/// rounds.
bool comes_round_again(const std::vector<std::size_t>& earlier, std::size_t key) {
  return !earlier.empty() && earlier[std::bit_floor(earlier.size()) - 1] == key;
}

}  // namespace

void FailedTests::add(const Result& result) {
  constexpr std::size_t most = 10;
  if (!is_failure(result.outcome) || has_more_) return;
  if (std::ranges::find(uids_, result.test.uid) != uids_.end()) return;
  has_more_ = uids_.size() == most;
  if (!has_more_) uids_.push_back(result.test.uid);
}

void FailedTests::write(Page& page) const {
  if (uids_.size() < 2) return;
  page << "\n" << (has_more_ ? "First failures:\n" : "Failures:\n");
  for (const std::string& uid : uids_) page << "  " << Painted{Colour::red, uid} << "\n";
}

bool SlowestTests::is_slower(const Entry& left, const Entry& right) {
  return left.duration > right.duration;
}

void SlowestTests::add(const Result& result) {
  if (wanted_ == 0 || result.test.is_phase || result.outcome == Outcome::skipped) return;
  if (heap_.size() == wanted_) {
    if (result.duration <= heap_.front().duration) return;
    std::ranges::pop_heap(heap_, is_slower);
    heap_.pop_back();
  }
  heap_.push_back({result.duration, result.test.uid});
  std::ranges::push_heap(heap_, is_slower);
}

void SlowestTests::write(Page& page) const {
  if (heap_.empty()) return;
  std::vector<Entry> entries = heap_;
  std::ranges::sort_heap(entries, is_slower);
  page << "\nSlowest tests:\n";
  for (const Entry& entry : entries) {
    page << "  " << entry.duration << " " << Inline{entry.uid} << "\n";
  }
}

void FlakyTests::add(const Result& result) {
  // A cancelled test says nothing about itself.
  if (result.outcome == Outcome::skipped || result.outcome == Outcome::cancelled) return;
  const std::size_t key =
      std::max<std::size_t>(1, std::hash<std::string>{}(result.test.uid) ^
                                   std::hash<const Executable*>{}(result.test.executable));
  const bool passed = result.outcome == Outcome::passed;
  if (passed && tallies_.empty() && !comes_round_again(untallied_passes_, key)) {
    return untallied_passes_.push_back(key);
  }
  for (const std::size_t earlier : std::exchange(untallied_passes_, {})) ++tally_of(earlier).passed;

  Tally& tally = tally_of(key);
  const std::uint32_t times = ++(passed ? tally.passed : tally.failed);
  if (times == 1 && tally.passed > 0 && tally.failed > 0) flaky_.push_back({key, result.test.uid});
}

FlakyTests::Tally& FlakyTests::tally_of(std::size_t key) {
  if (4 * used_ >= 3 * tallies_.size()) grow();
  Tally& tally = tallies_[slot_of(key)];
  if (std::exchange(tally.key, key) == 0) ++used_;
  return tally;
}

std::size_t FlakyTests::slot_of(std::size_t key) const {
  const std::size_t mask = tallies_.size() - 1;
  std::size_t slot = key & mask;
  while (tallies_[slot].key != key && tallies_[slot].key != 0) slot = (slot + 1) & mask;
  return slot;
}

void FlakyTests::grow() {
  const std::size_t size = std::max<std::size_t>(64, 2 * tallies_.size());
  for (const Tally& tally : std::exchange(tallies_, std::vector<Tally>(size))) {
    if (tally.key != 0) tallies_[slot_of(tally.key)] = tally;
  }
}

void FlakyTests::write(Page& page) const {
  if (flaky_.empty()) return;
  page << "\nFlaky tests:\n";
  for (const Flaky& test : flaky_) {
    const Tally& tally = tallies_[slot_of(test.key)];
    page << "  " << Painted{Colour::yellow, test.uid} << " (failed " << std::size_t{tally.failed}
         << " of " << std::size_t{tally.failed} + tally.passed << " times)\n";
  }
}

}  // namespace proctor
