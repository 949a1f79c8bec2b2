#include "terminal/labelled.hpp"

#include <algorithm>
#include <span>

namespace proctor {
namespace {

void write_with_labels(Page& page, std::string_view heading,
                       std::span<const Result* const> results) {
  constexpr std::size_t most = 20;
  if (results.empty()) return;
  page << "\n" << heading << "\n";
  for (const Result* result : results.first(std::min(results.size(), most))) {
    const bool is_red = is_failure(result->outcome) && !result->evidence().excused;
    page << "  " << Painted{is_red ? Colour::red : Colour::yellow, result->test.uid};
    write_labels(page, *result);
    page << (result->evidence().excused ? " (excused)\n" : "\n");
  }
  if (results.size() > most) page << "  and " << results.size() - most << " more\n";
}

}  // namespace

void write_labels(Page& page, const Result& result) {
  for (const std::string& label : result.evidence().labels) {
    page << " " << Painted{Colour::yellow, "[" + label + "]"};
  }
}

bool write_labelled_failures(Page& page, const RunFacts& facts) {
  if (facts.counts.failed == 0) return false;
  std::vector<const Result*> failures;
  bool has_labels = false;
  for (const Result& result : facts.results) {
    if (!is_failure(result.outcome)) continue;
    failures.push_back(&result);
    has_labels = has_labels || result.evidence().standing || result.evidence().quarantined;
  }
  if (!has_labels) return false;
  std::ranges::stable_sort(failures, {}, [](const Result* result) {
    const Evidence& evidence = result->evidence();
    return std::pair{evidence.quarantined, evidence.standing.value_or(Standing{}).kind};
  });
  write_with_labels(page, "Failures:", failures);
  return true;
}

void write_slow_results(Page& page, const RunFacts& facts) {
  std::vector<const Result*> slow;
  slow.reserve(facts.slow_results.size());
  for (const std::size_t index : facts.slow_results) slow.push_back(&facts.results.at(index));
  write_with_labels(page, "Slower than usual:", slow);
}

}  // namespace proctor
