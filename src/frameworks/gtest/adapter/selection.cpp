// The only file that reaches GoogleTest's private members. Its public way to select, a filter,
// cannot express every name, nor change once the run has begun; and its public way to read
// properties takes no lock.

#include "selection.hpp"

namespace proctor::gtest {
namespace {

using testing::TestInfo;
using testing::TestSuite;

// An explicit instantiation may name a private member.
template <class Tag, auto Member>
struct Reveal {
  friend typename Tag::Type member(Tag /*tag*/) { return Member; }
};

template <class Owner, int Distinction>
struct Flag {
  using Type = bool Owner::*;
};
using TestShouldRun = Flag<TestInfo, 0>;
using MatchesFilter = Flag<TestInfo, 1>;
using IsDisabled = Flag<TestInfo, 2>;
using SuiteShouldRun = Flag<TestSuite, 0>;

struct PropertiesMutex {
  using Type = testing::internal::Mutex testing::TestResult::*;
};

PropertiesMutex::Type member(PropertiesMutex tag);
TestShouldRun::Type member(TestShouldRun tag);
MatchesFilter::Type member(MatchesFilter tag);
IsDisabled::Type member(IsDisabled tag);
SuiteShouldRun::Type member(SuiteShouldRun tag);

template struct Reveal<PropertiesMutex, &testing::TestResult::test_properties_mutex_>;
template struct Reveal<TestShouldRun, &TestInfo::should_run_>;
template struct Reveal<MatchesFilter, &TestInfo::matches_filter_>;
template struct Reveal<IsDisabled, &TestInfo::is_disabled_>;
template struct Reveal<SuiteShouldRun, &TestSuite::should_run_>;

template <class Tag, class Owner>
bool& flag(const Owner& owner) {
  return const_cast<Owner&>(owner).*member(Tag{});
}

void deselect_empty_suites(const testing::UnitTest& tests) {
  for (int index = 0; index < tests.total_test_suite_count(); ++index) {
    const TestSuite& suite = *tests.GetTestSuite(index);
    flag<SuiteShouldRun>(suite) = suite.test_to_run_count() > 0;
  }
}

}  // namespace

Description::Description(const TestInfo& test)
    : test_case_{test.test_suite_name(), test.name(), test.file(), test.line(), traits_.data(), 0} {
  std::size_t& count = test_case_.trait_count;
  if (test.type_param() != nullptr) traits_[count++] = {"TypeParam", test.type_param()};
  if (test.value_param() != nullptr) traits_[count++] = {"ValueParam", test.value_param()};
  if (flag<IsDisabled>(test)) traits_[count++] = {"Disabled", "true"};
}

Selected apply_selection(const testing::UnitTest& tests, Host& host) {
  const bool narrows = host.has_selection();
  Selected selected;
  for_each_test(tests, [&](const TestInfo& test) {
    if (narrows && !host.selects(Description{test}.test_case())) {
      flag<TestShouldRun>(test) = false;
      flag<MatchesFilter>(test) = false;
    }
    if (test.should_run()) {
      ++selected.to_run;
    } else if (flag<MatchesFilter>(test)) {
      ++(test.is_in_another_shard() ? selected.in_other_shards : selected.disabled);
    }
  });
  if (narrows) deselect_empty_suites(tests);
  return selected;
}

testing::internal::Mutex& properties_mutex(const testing::TestResult& result) {
  return const_cast<testing::TestResult&>(result).*member(PropertiesMutex{});
}

bool is_passed_over(const TestInfo& test) { return test.is_reportable() && !test.should_run(); }

void cancel_tests_after(const testing::UnitTest& tests, const TestInfo* last) {
  bool is_after = last == nullptr;
  for_each_test(tests, [&](const TestInfo& test) {
    if (is_after) flag<TestShouldRun>(test) = false;
    is_after = is_after || &test == last;
  });
  deselect_empty_suites(tests);
}

}  // namespace proctor::gtest
