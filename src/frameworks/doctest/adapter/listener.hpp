#pragma once

#include <proctor/adapter.hpp>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "../../common/adapter/entry.hpp"

namespace proctor::doctest {

namespace dt = ::doctest;

/// Where a context's filters have the chosen reporters, and a choice that matches none.
inline constexpr std::size_t reporter_filter = 8;
inline constexpr const char* no_reporter = "no reporter";

class DeafListener : public dt::IReporter {
  void report_query(const dt::QueryData& /*query*/) override {}
  void test_run_start() override {}
  void test_run_end(const dt::TestRunStats& /*stats*/) override {}
  void test_case_start(const dt::TestCaseData& /*test*/) override {}
  void test_case_reenter(const dt::TestCaseData& /*test*/) override {}
  void test_case_end(const dt::CurrentTestCaseStats& /*stats*/) override {}
  void test_case_exception(const dt::TestCaseException& /*exception*/) override {}
  void subcase_start(const dt::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void log_assert(const dt::AssertData& /*assertion*/) override {}
  void log_message(const dt::MessageData& /*message*/) override {}
  void test_case_skipped(const dt::TestCaseData& /*test*/) override {}
};

/// Passes on what happens inside a test.
class FailureListener : public DeafListener {
 public:
  FailureListener(Roster& roster, const dt::detail::ContextState& state)
      : roster_{roster}, state_{state} {}

  [[nodiscard]] std::size_t subcase_depth() const { return subcases_.size(); }

 protected:
  /// Says why the test failed, where no assertion has.
  void explain(const dt::CurrentTestCaseStats& stats) {
    namespace reason = dt::TestCaseFailureReason;
    left_by_exception_.clear();
    const dt::TestCaseData& test = *state_.currentTest;
    if ((stats.failure_flags & reason::Timeout) != 0) {
      std::ostringstream text;
      text << "The test took longer than its doctest::timeout of " << test.m_timeout << " s.";
      fail_at_test(text.str());
    }
    if ((stats.failure_flags & reason::ShouldHaveFailedButDidnt) != 0) {
      fail_at_test("The test passed, but is marked should_fail.");
    }
    if ((stats.failure_flags & reason::DidntFailExactlyNumTimes) != 0) {
      fail_at_test("Failed assertions: " + std::to_string(stats.numAssertsFailedCurrentTest) +
                   "; expected_failures: " + std::to_string(test.m_expected_failures) + ".");
    }
  }

  Roster& roster_;

 private:
  void test_case_reenter(const dt::TestCaseData& /*test*/) override { left_by_exception_.clear(); }

  void subcase_start(const dt::SubcaseSignature& subcase) override {
    left_by_exception_.clear();
    roster_.enter_section(subcases_.emplace_back(subcase.m_name.c_str()));
  }

  void subcase_end() override {
    subcases_.pop_back();
    roster_.leave_section();
  }

  void test_case_exception(const dt::TestCaseException& exception) override {
    if (exception.is_crash) return;
    // doctest tells of it twice: inside the subcase, and with its text once it has caught it.
    if (!subcases_.empty()) {
      left_by_exception_ = subcases_;
      return;
    }
    std::string text = std::string{"The test threw: "} + exception.error_string.c_str();
    for (int index = get_num_stringified_contexts(); index-- > 0;) {
      text.append("\n  logged: ").append(get_stringified_contexts()[index].c_str());
    }
    for (const std::string& name : left_by_exception_) roster_.enter_section(name);
    fail_at_test(text);
    for (; !left_by_exception_.empty(); left_by_exception_.pop_back()) roster_.leave_section();
  }

  void log_assert(const dt::AssertData& assertion) override {
    if (!assertion.m_failed) return;
    std::ostringstream text;
    const bool had_no_colours = std::exchange(dt::detail::g_no_colors, true);
    dt::fulltext_log_assert_to_stream(text, assertion);
    dt::detail::g_no_colors = had_no_colours;
    log(text.str(), assertion.m_at, assertion.m_file, assertion.m_line);
  }

  void log_message(const dt::MessageData& message) override {
    log(message.m_string.c_str(), message.m_severity, message.m_file, message.m_line);
  }

  void log(const std::string& message, dt::assertType::Enum severity, const char* file, int line) {
    std::ostringstream text;
    text << message.substr(0, message.find_last_not_of('\n') + 1);
    for (int index = 0; index < get_num_active_contexts(); ++index) {
      get_active_contexts()[index]->stringify(&(text << "\n  logged: "));
    }
    if ((severity & dt::assertType::is_warn) == 0) {
      roster_.fail(text.str(), file, line);
    } else if (state_.filters[reporter_filter].front() == no_reporter) {
      print_remark(file, static_cast<std::size_t>(line), text.str());
    }
  }

  void fail_at_test(const std::string& text) {
    const dt::TestCaseData& test = *state_.currentTest;
    roster_.fail(text, test.m_file.c_str(), static_cast<int>(test.m_line));
  }

  const dt::detail::ContextState& state_;
  std::vector<std::string> subcases_;
  std::vector<std::string> left_by_exception_;
};

}  // namespace proctor::doctest
