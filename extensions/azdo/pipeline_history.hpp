#pragma once

#include <cstddef>
#include <map>
#include <proctor/history.hpp>
#include <proctor/run.hpp>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "service.hpp"

namespace proctor::azdo {

/// Publishing puts this and the executable's build id in a result's comment.
inline constexpr std::string_view build_comment = "Build id: ";

/// The earlier test runs of this pipeline, on the branch that is built or that a pull request
/// targets.
class PipelineHistory {
 public:
  /// Copies what it needs of `facts` and of the environment.
  PipelineHistory(const RunFacts& facts, int days);

  /// The newest runs first. If it throws, those that it has read to their end stay.
  void load(Service& service);

  [[nodiscard]] std::size_t run_count() const { return run_count_; }
  /// Nothing if there is no run at all in the last `days`.
  [[nodiscard]] std::optional<Past> past_of(const Test& test, int days) const;

 private:
  struct TestRun {
    std::int64_t id;
    TimePoint time;
    std::string flavor;
  };
  /// By the name that Azure knows. The newest run comes first.
  using Tests = std::unordered_map<std::string, std::vector<PastRun>>;

  [[nodiscard]] std::vector<TestRun> list_runs(Service& service, TimePoint from, TimePoint to);
  void load_run(Service& service, const TestRun& run);
  /// Whether results with this `automatedTestStorage` are those of `executable`.
  [[nodiscard]] bool is_of(const std::string& executable, const std::string& storage,
                           const TestRun& run) const;

  TimePoint now_;
  int days_;
  std::string filter_;
  std::string own_build_;
  std::string configuration_;
  std::set<std::int64_t> seen_;
  std::map<std::string, Tests> by_executable_;
  std::size_t run_count_ = 0;
  TimePoint newest_run_{};
};

/// The variable that holds the pipeline's id.
[[nodiscard]] const char* definition_variable();
/// The variable that holds the branch whose runs count.
[[nodiscard]] const char* branch_variable();

}  // namespace proctor::azdo
