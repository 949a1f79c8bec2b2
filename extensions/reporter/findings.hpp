// What a reviewer must hear of a run, most pressing first.
#pragma once

#include <cstddef>
#include <optional>
#include <proctor/run.hpp>
#include <string>
#include <vector>

namespace proctor::reporter {

/// The final failures, one for each test: regressions and crashes, then those without a label,
/// those that were failing already, flaky ones and quarantined ones.
[[nodiscard]] std::vector<const Result*> ranked_failures(const RunFacts& facts);

/// Why a run failed, where its failed tests do not tell.
struct RunError {
  std::string title;
  std::string text;
};
[[nodiscard]] std::optional<RunError> error_of(const RunFacts& facts);

/// Both services keep this many annotations of each level for a step.
inline constexpr std::size_t most_annotations = 10;

struct AnnotationRules {
  bool demotes_all = false;
  bool demotes_known_flaky = false;
  std::size_t errors_used = 0;
  std::size_t warnings_used = 0;
};

struct Annotation {
  const Result* result;
  Severity severity;
};

struct Annotations {
  std::vector<Annotation> chosen;
  /// A sentence about the failures for which there was no room, if there are any.
  std::string left_out;
};
[[nodiscard]] Annotations choose_annotations(const RunFacts& facts, AnnotationRules rules);

}  // namespace proctor::reporter
