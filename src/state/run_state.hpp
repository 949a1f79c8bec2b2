#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <proctor/observer.hpp>
#include <proctor/policy.hpp>
#include <proctor/run.hpp>
#include <string>
#include <unordered_set>
#include <vector>

#include "state/text_store.hpp"
#include "text/excerpt.hpp"

namespace proctor {

/// How much of each stream of a test, and of the output outside tests, is kept.
inline constexpr std::size_t output_limit = 128U << 10U;

/// What went wrong in a run, beyond its results.
struct Troubles {
  std::string cancellation;  ///< Completes "The run was cancelled ...".
  int cancelling_signal = 0;
  bool watched_process_ended = false;
  std::string refusal;          ///< A host found a mistake in the user's arguments.
  bool is_empty_shard = false;  ///< Tests were selected, but all belong to other shards.
  /// No one host's exit code speaks for the run: there were several, one timed out, or its failures
  /// were withheld from `main`.
  bool is_judged_by_results = false;
  bool failed_at_exit = false;  ///< An assertion failed too late for the framework to count it.
  bool session_failed = false;
  bool aborted = false;                   ///< Proctor could not start or follow a host.
  bool own_failure = false;               ///< Of Proctor or an extension.
  std::optional<ExitStatus> host_status;  ///< The first that was not a success.
};

[[nodiscard]] TimePoint current_time();

/// Whether `attempt` takes the place of `earlier`. A skip proves nothing, and a second pass is no
/// news.
[[nodiscard]] inline bool is_telling_retry(const Result& earlier, const Result& attempt) {
  return attempt.outcome != Outcome::skipped &&
         (attempt.outcome != Outcome::passed || earlier.outcome != Outcome::passed);
}

/// The one state from which every report and the exit code derive.
class RunState final : public Run {
 public:
  explicit RunState(RunFacts facts) : facts_{std::move(facts)} {}

  [[nodiscard]] const RunFacts& facts() const override { return facts_; }
  [[nodiscard]] std::string read(StoredText text) const override { return texts_.read(text); }
  void require(Need need) override { needs_.at(static_cast<std::size_t>(need)) = true; }
  void add_artifact(Artifact artifact) override;
  void add_note(Severity severity, std::string text) override;
  void print(std::string_view text) override {
    if (printer_) printer_(text);
  }
  void cancel(std::string reason) override;

  void print_with(std::function<void(std::string_view)> printer) { printer_ = std::move(printer); }
  void observe(Observer& observer) { observers_.push_back(&observer); }
  void judge_with(Policy& policy) { policies_.push_back(&policy); }
  [[nodiscard]] const std::vector<Policy*>& policies() const { return policies_; }
  [[nodiscard]] bool may_retry() const;
  [[nodiscard]] bool must_arrange() const;
  void emit(const Event& event);
  [[nodiscard]] bool needs(Need need) const override {
    return needs_.at(static_cast<std::size_t>(need));
  }

  [[nodiscard]] bool holds_crashes() const {
    return needs(Need::held_crash) || needs(Need::crash_stack);
  }

  /// For a run that is put together from files. Counts follow `add_result` alone.
  [[nodiscard]] RunFacts& edit_facts() { return facts_; }
  void plan(std::size_t count) { facts_.counts.planned += count; }
  void list(const Test& test);
  void add_result(Result result);
  /// Puts `attempt` in place of the result at `index`, whose failed attempts it takes over.
  void add_attempt(std::size_t index, Result attempt);
  /// Passes the results that are there already to the policies and observers, as if each were new.
  void replay_results();
  void add_output_outside_tests(std::string_view text) { outside_tests_.append(text); }
  [[nodiscard]] std::string output_outside_tests() const { return Excerpt{outside_tests_}.take(); }
  void add_report(Artifact report) { facts_.reports.push_back(std::move(report)); }
  /// The first reason stands.
  void mark_incomplete(std::string reason);
  /// Notes an error of Proctor's own, which keeps the run from succeeding.
  void fail(std::string text);

  /// Names a phase. Without a suite, it belongs to the executable.
  [[nodiscard]] Test phase(std::string_view suite, std::string_view name);
  /// Takes the policies' late judgements, then their excuses. Only the first call does anything.
  void review();
  /// Makes the facts final: an incomplete run gains a failed result if it has none.
  void close();
  void set_verdict(Verdict verdict) { facts_.verdict = verdict; }
  /// Calls `use` while the facts show what a reader must see if every process died right now.
  void as_if_killed(const std::string& reason, const std::function<void()>& use);
  /// Calls `use` while a run that ends with an error has a failed result, as readers of reports
  /// need.
  void with_verdict_as_result(const std::function<void()>& use);

  [[nodiscard]] std::string_view intern(std::string_view text);
  [[nodiscard]] TextStore& texts() { return texts_; }
  [[nodiscard]] Troubles& troubles() { return troubles_; }
  [[nodiscard]] const Troubles& troubles() const { return troubles_; }
  [[nodiscard]] std::size_t listed() const { return listed_; }
  /// Of the failed results, those that are tests.
  [[nodiscard]] std::size_t failed_tests() const { return failed_tests_; }
  /// Results whose process died, and did not pass a later attempt.
  [[nodiscard]] std::size_t deaths() const { return deaths_; }

 private:
  /// A policy that throws fails the run.
  template <class Call>
  void ask_policies(const Call& call);
  void apply_policies(Result& result);
  void amend(std::size_t index, Judgement judgement);
  void list_slow_results();
  /// `step` is 1 to add the result to the counts, or -1 to take it out.
  void count(const Result& result, int step);
  [[nodiscard]] Result own_result(std::string_view name, Outcome outcome, std::string message);
  void with_failure(Result failure, const std::string& incomplete,
                    const std::function<void()>& use);

  RunFacts facts_;
  Troubles troubles_;
  TextStore texts_;
  Excerpt outside_tests_{output_limit};
  std::unordered_set<std::string> interned_;
  std::vector<Observer*> observers_;
  std::vector<Policy*> policies_;
  std::function<void(std::string_view)> printer_;
  std::array<bool, static_cast<std::size_t>(Need::build_id) + 1> needs_{};
  std::size_t listed_ = 0;
  std::size_t failed_tests_ = 0;
  std::size_t deaths_ = 0;
  bool is_reviewed_ = false;
};

}  // namespace proctor
