#include "layout.hpp"

#include <xxhash.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <proctor/reporting.hpp>

namespace proctor::junit {
namespace {

std::vector<Suite> group(const RunFacts& facts) {
  std::vector<Suite> suites;
  std::map<std::pair<const Executable*, std::string_view>, std::size_t> positions;
  Suite* suite = nullptr;
  for (const Result& result : facts.results) {
    const Executable* const executable = result.test.executable;
    const std::string_view name = class_of(result.test);
    if (suite == nullptr || suite->executable != executable || suite->name != name) {
      const auto [entry, is_new] = positions.try_emplace({executable, name}, suites.size());
      if (is_new) suites.push_back({executable, name, result.start});
      suite = &suites[entry->second];
    }
    suite->totals.add(result);
    suite->results.push_back(&result);
  }
  if (suites.empty() && !facts.executables.empty()) {
    suites.push_back({&facts.executables.front(), facts.executables.front().name, facts.start});
  }
  return suites;
}

std::unordered_map<const Result*, std::string> tell_namesakes_apart(const RunFacts& facts) {
  std::vector<std::uint64_t> keys;
  keys.reserve(facts.results.size());
  for (const Result& result : facts.results) {
    const std::string_view suite = class_of(result.test);
    const std::string& name = result.test.name;
    keys.push_back(
        XXH3_64bits_withSeed(name.data(), name.size(), XXH3_64bits(suite.data(), suite.size())));
  }
  const auto firsts = first_occurrences(keys);
  std::unordered_map<const Result*, std::string> suffixes;
  std::map<std::pair<std::uint32_t, std::string>, int> counts;
  for (std::size_t index = 0; index < firsts.size(); ++index) {
    if (firsts[index] == index) continue;
    const Result& result = facts.results[index];
    const std::string& program = result.test.executable->name;
    const bool is_same_program = program == facts.results[firsts[index]].test.executable->name;
    std::string suffix = is_same_program ? "" : " [" + program + "]";
    const int number = ++counts[{firsts[index], suffix}] + (is_same_program ? 1 : 0);
    if (number > 1) suffix += " #" + std::to_string(number);
    suffixes.emplace(&result, std::move(suffix));
  }
  return suffixes;
}

void add_text_sizes(const Result& result, std::vector<std::size_t>& sizes) {
  if (!result.has_evidence()) return;
  const Evidence& evidence = result.evidence();
  std::size_t message = evidence.skip_reason.size() + evidence.stack.size() * 128;
  for (const Failure& failure : evidence.failures) message += failure.message.size();
  // A message is written twice: as an attribute and as the body.
  sizes.insert(sizes.end(),
               {message, message, evidence.standard_output.size, evidence.standard_error.size});
  for (const Result& attempt : evidence.earlier_attempts) add_text_sizes(attempt, sizes);
}

std::size_t choose_text_limit(const RunFacts& facts) {
  // GitLab refuses a file of 30 MB. The rest is for names, and for what escaping adds.
  constexpr std::size_t budget = 12U << 20U;
  constexpr std::size_t least = 1U << 10U;
  std::vector<std::size_t> sizes;
  for (const Result& result : facts.results) add_text_sizes(result, sizes);
  std::size_t limit = 256U << 10U;
  const auto add = [&](std::size_t sum, std::size_t size) { return sum + std::min(size, limit); };
  while (limit > least &&
         std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}, add) > budget) {
    limit /= 2;
  }
  return limit;
}

}  // namespace

void Totals::add(const Result& result) {
  ++tests;
  time += result.duration;
  if (result.outcome == Outcome::skipped) {
    ++skipped;
  } else if (is_failure(result.outcome)) {
    ++(result.outcome == Outcome::failed ? failures : errors);
  }
}

Layout::Layout(const RunFacts& facts)
    : suites{group(facts)},
      suffixes{tell_namesakes_apart(facts)},
      text_limit{choose_text_limit(facts)} {
  for (const Result& result : facts.results) totals.add(result);
}

}  // namespace proctor::junit
