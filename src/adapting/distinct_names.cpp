#include "adapting/distinct_names.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "selection/uid.hpp"

namespace proctor {
namespace {

std::string uid_of(const TestCase& test, std::string_view name) {
  std::string uid;
  return spell_uid(uid, test.suite, name);
}

/// The tests whose uid may be another's too. Most programs have none, so this builds no set.
std::vector<std::size_t> suspects(std::span<const TestCase> tests) {
  std::vector<std::pair<std::size_t, std::size_t>> hashes;
  hashes.reserve(tests.size());
  std::string uid;
  for (const TestCase& test : tests) {
    hashes.emplace_back(std::hash<std::string>{}(spell_uid(uid, test.suite, test.name)),
                        hashes.size());
  }
  std::sort(hashes.begin(), hashes.end());
  std::vector<std::size_t> found;
  for (std::size_t at = 0; at < hashes.size(); ++at) {
    const std::size_t hash = hashes[at].first;
    if ((at > 0 && hashes[at - 1].first == hash) ||
        (at + 1 < hashes.size() && hashes[at + 1].first == hash)) {
      found.push_back(hashes[at].second);
    }
  }
  return found;
}

std::string traits_of(const TestCase& test) {
  std::string text;
  for (const Trait& trait : std::span{test.traits, test.trait_count}) text += trait.value;
  return text;
}

}  // namespace

std::vector<Renaming> tell_apart(std::span<const TestCase> tests) {
  std::vector<std::size_t> clashing = suspects(tests);
  if (clashing.empty()) return {};
  std::unordered_multiset<std::string> taken;
  for (const TestCase& test : tests) taken.insert(uid_of(test, test.name));
  const auto place = [&](std::size_t test) {
    return std::tuple{tests[test].file, tests[test].line, traits_of(tests[test]), test};
  };
  std::ranges::sort(clashing, {}, place);

  std::vector<Renaming> renamings;
  for (const std::size_t number : clashing) {
    const TestCase& test = tests[number];
    if (taken.count(uid_of(test, test.name)) == 1) continue;
    std::string start{test.name};
    start.append(" (").append(test.file.substr(test.file.find_last_of('/') + 1));
    std::string name = start + ")";
    for (int ordinal = 2; taken.contains(uid_of(test, name)); ++ordinal) {
      name = start + " #" + std::to_string(ordinal) + ")";
    }
    taken.insert(uid_of(test, name));
    renamings.push_back({number, std::move(name)});
  }
  return renamings;
}

}  // namespace proctor
