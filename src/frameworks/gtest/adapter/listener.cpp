#include "listener.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "exit_check.hpp"
#include "own_report.hpp"

namespace proctor::gtest {
namespace {

using testing::TestInfo;
using testing::TestPartResult;
using testing::TestResult;
using testing::UnitTest;

std::string_view text_of(const char* text) { return text == nullptr ? "" : text; }

/// Newer versions end every message with a line break.
std::string_view message_of(const TestPartResult& part) {
  const std::string_view message = text_of(part.message());
  return message.substr(0, message.find_last_not_of('\n') + 1);
}

std::string_view skip_message(const TestResult& result) {
  for (int index = 0; index < result.total_part_count(); ++index) {
    const TestPartResult& part = result.GetTestPartResult(index);
    if (part.skipped()) return message_of(part);
  }
  return {};
}

}  // namespace

void Listener::prepare(bool may_exit) {
  may_exit_ = may_exit;
  has_started_ = false;
  host_.enter_phase({}, outside_suites);
  if (was_prepared_ && host_.takes_assignments()) {
    host_.fail(
        "`main` runs the tests more than once, but tests that are handed out, as with "
        "--parallel, --isolation or a retry, run only the first time.",
        {}, 0);
  }
  if (std::exchange(was_prepared_, true)) return;
  // Failures in `main` and in static initialisers came before this listener.
  const TestResult& early = UnitTest::GetInstance()->ad_hoc_test_result();
  for (int index = 0; index < early.total_part_count(); ++index) {
    OnTestPartResult(early.GetTestPartResult(index));
  }
}

void Listener::OnTestProgramStart(const UnitTest& tests) {
  has_started_ = true;
  selected_ = apply_selection(tests, host_);
  if (!host_.selection_is_valid()) {
    // Without tear-down, because nothing has been set up.
    std::exit(host_.finish(EXIT_FAILURE));
  }
  if (host_.lists_only()) {
    for_each_test(tests, [&](const TestInfo& test) {
      if (test.is_reportable()) host_.list(Description{test}.test_case());
    });
    return;
  }
  has_own_report_ = host_.is_recording() && announce_own_report(host_);
  if (has_own_report_) run_properties_.watch(&tests.ad_hoc_test_result());
  send_new_properties();

  if (host_.takes_assignments()) {
    // The controller repeats and stops the run.
    terms_ = {std::exchange(testing::GTEST_FLAG(repeat), 1),
              std::exchange(testing::GTEST_FLAG(fail_fast), false), leak_a_mock()};
    if (host_.is_first()) host_.plan(0, selected_.in_other_shards);
    return;
  }

  const int repeat = testing::GTEST_FLAG(repeat);
  if (repeat == 0) selected_.disabled = 0;
  host_.plan(selected_.to_run * static_cast<std::size_t>(std::max(repeat, 0)) + selected_.disabled,
             selected_.in_other_shards);
  if (selected_.disabled == 0) return;
  for_each_test(tests, [&](const TestInfo& test) {
    if (is_passed_over(test)) skip_without_running(test, disabled_reason);
  });
  host_.enter_phase({}, outside_suites);
}

void Listener::OnTestIterationStart(const UnitTest& tests, int iteration) {
  any_test_started_ = false;
  if (testing::GTEST_FLAG(shuffle) && iteration == 0 && host_.is_first() &&
      !host_.shows_framework_console()) {
    host_.inform("The tests are shuffled with --gtest_random_seed=" +
                 std::to_string(tests.random_seed()));
  }
  if (has_own_report_ && testing::GTEST_FLAG(shuffle)) {
    host_.record_group_property({}, "random_seed", std::to_string(tests.random_seed()));
  }
  if (testing::GTEST_FLAG(repeat) < 0) host_.plan(selected_.to_run);
  if (host_.takes_assignments()) offer_tests(tests);
}

void Listener::OnEnvironmentsSetUpStart(const UnitTest& /*tests*/) {
  host_.enter_phase({}, "Global environment set-up");
}

void Listener::OnTestSuiteStart(const testing::TestSuite& suite) {
  send_new_properties();
  suite_ = &suite;
  if (has_own_report_) suite_properties_.watch(&suite.ad_hoc_test_result());
  left_in_suite_ = suite.test_to_run_count();
  flush_streams();
  host_.enter_phase(suite.name(), "SetUpTestSuite");
}

void Listener::OnTestStart(const TestInfo& test) {
  send_new_properties();
  any_test_started_ = true;
  last_test_ = &test;
  last_test_has_ended_ = false;
  test_properties_.watch(test.result());
  flush_streams();
  host_.start_test(Description{test}.test_case());
}

void Listener::OnTestPartResult(const TestPartResult& part) {
  // GoogleTest holds its lock here, so ask the test's own result and not `UnitTest`.
  const bool is_late = last_test_ != nullptr && last_test_has_ended_ &&
                       last_test_->result()->total_part_count() > parts_at_end_;
  if (is_late) parts_at_end_ = last_test_->result()->total_part_count();
  // A crash often follows a failure.
  if (part.failed()) send_new_properties();
  if (part.skipped()) {
    host_.skip(message_of(part).empty() ? why_skipped() : message_of(part));
  } else if (part.failed() && is_late) {
    host_.fail_ended_test(message_of(part), text_of(part.file_name()), part.line_number());
  } else if (part.failed()) {
    host_.fail(message_of(part), text_of(part.file_name()), part.line_number());
  }
}

void Listener::OnTestEnd(const TestInfo& test) {
  const TestResult& result = *test.result();
  send_new_properties();
  flush_streams();
  host_.end_test(result.Failed()    ? Ending::failed
                 : result.Skipped() ? Ending::skipped
                                    : Ending::passed);
  any_test_failed_ = any_test_failed_ || result.Failed();
  parts_at_end_ = result.total_part_count();
  last_test_has_ended_ = true;
  if (host_.takes_assignments()) {
    go_on_or_stop(test);
  } else if (host_.should_stop() && !has_stopped_) {
    has_stopped_ = true;
    cancel_tests_after(*UnitTest::GetInstance(), &test);
    left_in_suite_ = 1;
  }
  if (--left_in_suite_ == 0) host_.enter_phase(test.test_suite_name(), "TearDownTestSuite");
}

void Listener::OnTestSuiteEnd(const testing::TestSuite& /*suite*/) {
  send_new_properties();
  last_test_ = nullptr;
  suite_ = nullptr;
  test_properties_.watch(nullptr);
  suite_properties_.watch(nullptr);
  flush_streams();
  host_.enter_phase({}, outside_suites);
}

void Listener::OnEnvironmentsTearDownStart(const UnitTest& /*tests*/) {
  host_.enter_phase({}, "Global environment tear-down");
}

void Listener::OnEnvironmentsTearDownEnd(const UnitTest& tests) {
  if (!host_.withholds_failed_summary() || !tests.Failed() || testing::GTEST_FLAG(repeat) != 1) {
    return;
  }
  // GoogleTest is counting down its listeners, so the only effect on them is that we come twice.
  testing::TestEventListeners& listeners = UnitTest::GetInstance()->listeners();
  // Kept, because the program may hold a pointer to it.
  [[maybe_unused]] static auto* volatile released =
      listeners.Release(listeners.default_result_printer());
}

void Listener::OnTestIterationEnd(const UnitTest& tests, int iteration) {
  if (host_.is_isolated_copy() && !is_ending_copy_) end_isolated_copy(tests, iteration);
  send_new_properties();
  flush_streams();
  // An environment that skips leaves its tests without any event.
  const TestResult& environment = tests.ad_hoc_test_result();
  if (!any_test_started_ && !host_.takes_assignments() &&
      (environment.Skipped() || environment.Failed())) {
    const std::string reason = why_skipped();
    for_each_test(tests, [&](const TestInfo& test) {
      if (test.should_run()) skip_without_running(test, reason);
    });
  }
  host_.enter_phase({}, outside_suites);
  // Later iterations would run the tests that are still selected.
  if (has_stopped_ && iteration + 1 != testing::GTEST_FLAG(repeat)) {
    cancel_tests_after(tests, nullptr);
    if (testing::GTEST_FLAG(repeat) < 0) std::exit(host_.finish(EXIT_FAILURE));
  }
}

void Listener::skip_without_running(const TestInfo& test, std::string_view reason) {
  host_.start_test(Description{test}.test_case());
  host_.skip(reason);
  host_.end_test(Ending::skipped);
}

void Listener::send_new_properties() {
  // In a forked copy, a thread that is gone may hold the locks.
  if (!host_.is_recording()) return;
  test_properties_.for_each_change(
      [&](const char* key, const char* value) { host_.record_property(key, value); });
  suite_properties_.for_each_change([&](const char* key, const char* value) {
    host_.record_group_property(suite_->name(), key, value);
  });
  run_properties_.for_each_change(
      [&](const char* key, const char* value) { host_.record_group_property({}, key, value); });
}

void Listener::flush_streams() const {
  // After `sync_with_stdio(false)`, these have buffers of their own. `true` only asks.
  if (!host_.is_captured() || std::ios::sync_with_stdio(true)) return;
  for (std::ostream* stream : {&std::cout, &std::clog}) {
    if (stream->rdbuf() != nullptr) stream->rdbuf()->pubsync();
  }
}

/// For a skip without a message, which is how GoogleTest passes over the tests that it cannot run.
std::string Listener::why_skipped() const {
  const TestResult& environment = UnitTest::GetInstance()->ad_hoc_test_result();
  if (environment.HasFatalFailure()) return "A global environment's set-up failed.";
  if (!skip_message(environment).empty()) return std::string{skip_message(environment)};
  if (suite_ != nullptr) {
    if (suite_->ad_hoc_test_result().Failed()) return "SetUpTestSuite failed.";
    const std::string_view message = skip_message(suite_->ad_hoc_test_result());
    if (!message.empty()) return std::string{message};
  }
  return any_test_failed_ && testing::GTEST_FLAG(fail_fast) ? std::string{after_failure_reason}
                                                            : "";
}

}  // namespace proctor::gtest
