#pragma once

#include <atomic>
#include <optional>
#include <proctor/policy.hpp>
#include <proctor/settings.hpp>
#include <string>
#include <thread>

#include "pipeline_history.hpp"
#include "service.hpp"

namespace proctor::azdo {

/// What a reporter could not do, such as "history", and why.
struct Omission {
  std::string what;
  std::string why;
};

/// Loads the pipeline's history while the tests run, and has their results judged by it.
class HistorySource final : public Policy {
 public:
  HistorySource(std::shared_ptr<Project> project, const Settings& settings);
  ~HistorySource() override;

  /// Starts a thread, unless it has, so no host may be forked afterwards.
  void start(const RunFacts& facts);
  /// When a running test becomes slow. Nothing while the history is loading.
  [[nodiscard]] std::optional<Duration> slow_threshold(const Test& test) const;
  [[nodiscard]] std::optional<Pace> known_pace(const Test& test, const SlowRule& rule) const;
  [[nodiscard]] const SlowRule& slow_rule() const { return slow_rule_; }
  /// Known after `review`.
  [[nodiscard]] const std::optional<Omission>& omission() const { return omission_; }

  void begin(Run& run) override;
  [[nodiscard]] Judgement judge(const Result& result) override;
  void review(Run& run, const Amend& amend) override;

 private:
  void load();
  void finish_loading(std::chrono::milliseconds patience);
  [[nodiscard]] bool needs_past(const Result& result) const;
  [[nodiscard]] bool needs_pace(const Result& result) const;

  std::shared_ptr<Project> project_;
  Service service_;
  int flaky_days_;
  int slow_days_;
  SlowRule slow_rule_;
  bool draws_every_past_ = false;
  std::optional<Omission> omission_;
  std::thread loader_;
  // The loader's alone until it has ended.
  std::optional<PipelineHistory> history_;
  std::string failure_;
  std::atomic<bool> has_ended_ = false;
};

}  // namespace proctor::azdo
