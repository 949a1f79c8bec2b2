#pragma once

#include <gtest/gtest.h>

#include <proctor/framework.hpp>
#include <string>
#include <vector>

#include "property_watch.hpp"
#include "selection.hpp"

namespace proctor::gtest {

inline constexpr std::string_view outside_suites = "Outside any suite";
inline constexpr std::string_view disabled_reason = "The test is disabled.";

/// Passes GoogleTest's events on to the host. It is the last listener, so it hears of a start
/// after the others and of an end before them.
class Listener final : public testing::EmptyTestEventListener {
 public:
  explicit Listener(Host& host) : host_{host} {}

  /// Call before each `RUN_ALL_TESTS()`.
  /// With `may_exit`, `main` has nothing left to do afterwards.
  void prepare(bool may_exit);
  [[nodiscard]] bool has_started() const { return has_started_; }
  /// Sends what `RecordProperty` has recorded since the last call.
  void send_new_properties();

 private:
  void OnTestProgramStart(const testing::UnitTest& tests) override;
  void OnTestIterationStart(const testing::UnitTest& tests, int iteration) override;
  void OnEnvironmentsSetUpStart(const testing::UnitTest& tests) override;
  void OnEnvironmentsSetUpEnd(const testing::UnitTest& tests) override;
  void OnTestSuiteStart(const testing::TestSuite& suite) override;
  void OnTestStart(const testing::TestInfo& test) override;
  void OnTestPartResult(const testing::TestPartResult& part) override;
  void OnTestEnd(const testing::TestInfo& test) override;
  void OnTestSuiteEnd(const testing::TestSuite& suite) override;
  void OnEnvironmentsTearDownStart(const testing::UnitTest& tests) override;
  void OnEnvironmentsTearDownEnd(const testing::UnitTest& tests) override;
  void OnTestIterationEnd(const testing::UnitTest& tests, int iteration) override;

  // For a host that takes assignments.
  void offer_tests(const testing::UnitTest& tests);
  void await_assignment();
  void run_assignment();
  void go_on_or_stop(const testing::TestInfo& ended);
  [[noreturn]] void end_isolated_copy(const testing::UnitTest& tests, int iteration);

  void skip_without_running(const testing::TestInfo& test, std::string_view reason);
  void flush_streams() const;
  [[nodiscard]] std::string why_skipped() const;

  struct Offered {
    const testing::TestSuite* suite;
    const testing::TestInfo* test;
  };

  Host& host_;
  Terms terms_;
  std::vector<Offered> offered_;
  Assignment assignment_;
  bool leaves_assignment_ = false;
  bool may_exit_ = false;
  bool is_ending_copy_ = false;
  Selected selected_;
  bool was_prepared_ = false;
  bool has_started_ = false;
  bool has_stopped_ = false;
  bool any_test_started_ = false;
  bool any_test_failed_ = false;
  const testing::TestSuite* suite_ = nullptr;
  int left_in_suite_ = 0;
  const testing::TestInfo* last_test_ = nullptr;
  bool last_test_has_ended_ = false;
  int parts_at_end_ = 0;
  PropertyWatch test_properties_;
  PropertyWatch suite_properties_;
  PropertyWatch run_properties_;
  /// Only GoogleTest's own report has a place for the properties of suites and of the run.
  bool has_own_report_ = false;
};

}  // namespace proctor::gtest
