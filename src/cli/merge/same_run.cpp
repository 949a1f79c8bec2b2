#include "cli/merge/same_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace proctor::cli {
namespace {

using namespace std::chrono_literals;

/// What is needed of a report to tell which run it is of.
struct Profile {
  std::size_t failures = 0;
  std::size_t attachments = 0;
  std::uint64_t outcomes = 0;  ///< A hash of each test that ran, and whether it failed.
  TimePoint first_test = TimePoint::max();

  explicit Profile(Input& input) {
    for (const Result& result : input.facts.results) {
      if (is_failure(result.outcome)) ++failures;
      if (result.outcome == Outcome::skipped) continue;
      outcomes += std::hash<std::string>{}(result.test.uid) * (is_failure(result.outcome) ? 3 : 1);
      first_test = std::min(first_test, result.start);
    }
    for_each_attachment_list(input.facts, [&](auto& files) { attachments += files.size(); });
  }
};

class Grouping {
 public:
  explicit Grouping(std::vector<Input>& inputs)
      : inputs_{inputs}, profiles_{inputs.begin(), inputs.end()} {
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      if (inputs[index].format != Format::googletest) add(index);
    }
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      const std::size_t member = groups_[group].front();
      if (inputs[member].is_own) awaiting_googletest_.emplace(clock_key(member, 0ms), group);
    }
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      if (inputs[index].format == Format::googletest) add_googletest(index);
    }
  }

  /// The indices of the reports to keep.
  std::set<std::size_t> choose() {
    std::set<std::size_t> chosen;
    for (const auto& group : groups_) {
      const std::size_t best = std::ranges::max(group, {}, [&](std::size_t index) {
        return std::tuple{profiles_[index].failures, inputs_[index].format != Format::googletest,
                          inputs_[index].facts.results.size(), profiles_[index].attachments,
                          inputs_[index].format};
      });
      std::string& incomplete = inputs_[best].facts.incomplete;
      for (const std::size_t other : group) {
        if (incomplete.empty()) incomplete = inputs_[other].facts.incomplete;
      }
      chosen.insert(best);
    }
    return chosen;
  }

 private:
  /// Other tools give their formats no id in common, but the same program, start and counts.
  [[nodiscard]] std::string key_of(std::size_t index) const {
    const RunFacts& facts = inputs_[index].facts;
    if (inputs_[index].is_own) return facts.id;
    if (!inputs_[index].is_dated) return inputs_[index].path.string();
    return fmt::format("{}\n{}\n{}\n{}\n{}", facts.executables.front().name, facts.machine,
                       facts.start.time_since_epoch() / 1ms, facts.results.size(),
                       profiles_[index].failures);
  }

  [[nodiscard]] bool can_share_a_run(std::size_t left, std::size_t right) const {
    const Input& one = inputs_[left];
    const Input& other = inputs_[right];
    return one.format != other.format || (!one.facts.id.empty() && one.facts.id == other.facts.id);
  }

  void add(std::size_t index) {
    std::vector<std::size_t>& candidates = by_key_[key_of(index)];
    for (const std::size_t group : candidates) {
      const auto fits = [&](std::size_t member) { return can_share_a_run(member, index); };
      if (std::ranges::all_of(groups_[group], fits)) return groups_[group].push_back(index);
    }
    candidates.push_back(groups_.size());
    groups_.push_back({index});
  }

  /// GoogleTest's times are local, and time zones differ by whole quarters of an hour.
  [[nodiscard]] std::pair<std::uint64_t, std::int64_t> clock_key(std::size_t index,
                                                                 Duration shift) const {
    const Profile& profile = profiles_[index];
    return {profile.outcomes,
            (profile.first_test.time_since_epoch() % 15min + 15min + shift) % 15min / 1ms};
  }

  /// Its report names no program. It is Proctor's run if the same tests began at the same moment.
  void add_googletest(std::size_t index) {
    constexpr auto tolerance = 50ms;
    for (auto shift = -tolerance; shift <= tolerance; ++shift) {
      const auto found = awaiting_googletest_.find(clock_key(index, shift));
      if (found == awaiting_googletest_.end()) continue;
      groups_[found->second].push_back(index);
      awaiting_googletest_.erase(found);
      return;
    }
    groups_.push_back({index});
  }

  std::vector<Input>& inputs_;
  std::vector<Profile> profiles_;
  std::vector<std::vector<std::size_t>> groups_;
  std::map<std::string, std::vector<std::size_t>> by_key_;
  std::multimap<std::pair<std::uint64_t, std::int64_t>, std::size_t> awaiting_googletest_;
};

}  // namespace

std::vector<Input> one_for_each_run(std::vector<Input> inputs) {
  std::vector<Input> kept;
  for (const std::size_t index : Grouping{inputs}.choose())
    kept.push_back(std::move(inputs[index]));
  return kept;
}

}  // namespace proctor::cli
