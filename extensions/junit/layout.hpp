#pragma once

#include <cstddef>
#include <cstdint>
#include <proctor/run.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace proctor::junit {

struct Totals {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;
  Duration time{};

  void add(const Result& result);
};

struct Suite {
  const Executable* executable = nullptr;
  std::string_view name;
  TimePoint start{};
  Totals totals{};
  std::vector<const Result*> results{};
};

/// What must be known of a run before its first case is written.
struct Layout {
  explicit Layout(const RunFacts& facts);

  /// In the order of their first results. An empty run has one, to carry the run's properties.
  std::vector<Suite> suites;
  Totals totals;
  /// What to add to the names that an earlier case has too. GitLab would drop such a case.
  std::unordered_map<const Result*, std::string> suffixes;
  /// The most bytes of any one text, chosen to keep the file within what GitLab accepts.
  std::size_t text_limit;
};

}  // namespace proctor::junit
