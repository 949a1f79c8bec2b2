// The listener's part in a host that runs what the controller hands it. That happens once the
// environments are set up; GoogleTest's own loop then finds no suite selected.

#include <cstdlib>

#include "listener.hpp"

namespace proctor::gtest {

void Listener::offer_tests(const testing::UnitTest& tests) {
  const bool is_asked = host_.wants_offers();
  offered_.reserve(selected_.to_run + selected_.disabled);
  for (int outer = 0; outer < tests.total_test_suite_count(); ++outer) {
    const testing::TestSuite& suite = *tests.GetTestSuite(outer);
    deselect(suite);
    for (int inner = 0; inner < suite.total_test_count(); ++inner) {
      const testing::TestInfo& test = *suite.GetTestInfo(inner);
      if (!test.is_reportable()) continue;
      offered_.push_back({&suite, &test});
      if (is_asked) {
        host_.offer(Description{test}.test_case(), {has_fixture(suite), !test.should_run()});
      }
    }
  }
  await_assignment();
  // Nothing has been set up, and there is no other way to keep GoogleTest from doing so.
  if (assignment_.count == 0 && may_exit_) std::exit(host_.finish(EXIT_SUCCESS));
  // With only disabled tests, it sets nothing up either.
  if (selected_.to_run == 0) OnEnvironmentsSetUpEnd(tests);
}

void Listener::await_assignment() {
  flush_streams();
  assignment_ = host_.await_assignment(terms_);
  leaves_assignment_ = false;
  for (std::size_t index = 0; index < assignment_.count; ++index) {
    if (assignment_.tests[index] < offered_.size()) continue;
    host_.refuse("the program's processes do not all have the same tests");
    std::exit(host_.finish(EXIT_FAILURE));
  }
}

void Listener::OnEnvironmentsSetUpEnd(const testing::UnitTest& /*tests*/) {
  for (; assignment_.count > 0; await_assignment()) run_assignment();
}

void Listener::run_assignment() {
  const testing::TestResult& environment = testing::UnitTest::GetInstance()->ad_hoc_test_result();
  const bool is_blocked = environment.HasFatalFailure() || environment.Skipped();
  const auto at = [&](std::size_t index) { return offered_[assignment_.tests[index]]; };
  for (std::size_t next = 0;
       next < assignment_.count && !leaves_assignment_ && host_.may_start();) {
    const Offered first = at(next++);
    if (is_blocked || !first.test->should_run()) {
      skip_without_running(*first.test, first.test->should_run() ? why_skipped() : disabled_reason);
      continue;
    }
    std::vector<testing::TestInfo*> tests{const_cast<testing::TestInfo*>(first.test)};
    // A test that comes again belongs to the next round.
    for (; next < assignment_.count && assignment_.tests[next] > assignment_.tests[next - 1] &&
           at(next).suite == first.suite && at(next).test->should_run();
         ++next) {
      tests.push_back(const_cast<testing::TestInfo*>(at(next).test));
    }
    run_only(*first.suite, std::move(tests));
  }
}

void Listener::go_on_or_stop(const testing::TestInfo& ended) {
  leaves_assignment_ = (terms_.stops_at_failure && ended.result()->Failed()) ||
                       host_.should_stop() || (left_in_suite_ > 1 && !host_.may_start());
  if (!leaves_assignment_) return;
  drop_last_tests(*suite_, left_in_suite_ - 1);
  left_in_suite_ = 1;
}

// The rest of `main` is for the host, which acquired what it releases. And GoogleTest would go on
// to write to every suite, which would copy as many of the host's pages.
void Listener::end_isolated_copy(const testing::UnitTest& tests, int iteration) {
  is_ending_copy_ = true;
  all_listeners().OnTestIterationEnd(tests, iteration);
  const bool has_passed = tests.Passed() && !any_test_failed_;
  all_listeners().OnTestProgramEnd(tests);
  std::exit(host_.finish(has_passed ? EXIT_SUCCESS : EXIT_FAILURE));
}

}  // namespace proctor::gtest
