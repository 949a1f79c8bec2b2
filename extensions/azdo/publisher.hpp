#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <proctor/run.hpp>
#include <string>
#include <vector>

#include "history_source.hpp"
#include "upload.hpp"

namespace proctor::azdo {

/// Publishes a run to the Tests tab: its results as they come in, and the rest at the end.
/// Members start a thread, so no host may be forked after the first call.
class Publisher {
 public:
  Publisher(std::shared_ptr<Project> project, std::string run_name);

  void send_if_due(const RunFacts& facts);
  /// Prints the run's address.
  [[nodiscard]] std::optional<Omission> finish(Run& run);

 private:
  /// Returns whether there is an upload.
  bool open(const RunFacts& facts);
  [[nodiscard]] std::vector<Batch> take_new_results(const RunFacts& facts);

  std::shared_ptr<Project> project_;
  std::string run_name_;
  std::string obstacle_;
  std::optional<Upload> upload_;
  /// When each result that was sent had started. One that a retry has replaced starts later.
  std::vector<TimePoint> sent_;
  Clock::time_point last_sent_ = Clock::now();
};

}  // namespace proctor::azdo
