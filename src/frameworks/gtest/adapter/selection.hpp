#pragma once

#include <gtest/gtest.h>

#include <array>
#include <proctor/framework.hpp>
#include <vector>

namespace proctor::gtest {

template <class Visit>
void for_each_test(const testing::UnitTest& tests, Visit visit) {
  for (int outer = 0, suites = tests.total_test_suite_count(); outer < suites; ++outer) {
    const testing::TestSuite& suite = *tests.GetTestSuite(outer);
    for (int inner = 0, count = suite.total_test_count(); inner < count; ++inner) {
      visit(*suite.GetTestInfo(inner));
    }
  }
}

/// A test as Proctor sees it.
class Description {
 public:
  explicit Description(const testing::TestInfo& test);
  Description(const Description&) = delete;
  Description& operator=(const Description&) = delete;
  ~Description() = default;

  [[nodiscard]] const TestCase& test_case() const { return test_case_; }

 private:
  std::array<Trait, 3> traits_;
  TestCase test_case_;
};

struct Selected {
  std::size_t to_run = 0;
  std::size_t disabled = 0;
  std::size_t in_other_shards = 0;
};

/// Narrows GoogleTest's own selection to the host's, and counts what is left.
Selected apply_selection(const testing::UnitTest& tests, Host& host);

/// Whether the test is selected, but disabled.
[[nodiscard]] bool is_passed_over(const testing::TestInfo& test);

/// What `RecordProperty` holds while it changes `result`.
[[nodiscard]] testing::internal::Mutex& properties_mutex(const testing::TestResult& result);

/// Passes an event to every listener, in GoogleTest's order.
[[nodiscard]] testing::TestEventListener& all_listeners();

[[nodiscard]] bool has_fixture(const testing::TestSuite& suite);
/// Keeps GoogleTest's own loop from running the suite.
void deselect(const testing::TestSuite& suite);
/// Runs these of the suite's tests, with its fixture, in a time that does not depend on the others.
void run_only(const testing::TestSuite& suite, std::vector<testing::TestInfo*> tests);
/// Shortens the list of a `run_only` that is under way.
void drop_last_tests(const testing::TestSuite& suite, int count);

/// Deselects the tests that would run after `last`, or all of them if it is null.
void cancel_tests_after(const testing::UnitTest& tests, const testing::TestInfo* last);

}  // namespace proctor::gtest
