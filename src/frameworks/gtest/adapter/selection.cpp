// The only file that reaches GoogleTest's private members. Its public way to select, a filter,
// cannot express every name, nor change once the run has begun; and its public way to read
// properties takes no lock.

#include "selection.hpp"

#include <numeric>

namespace proctor::gtest {
namespace {

using testing::TestInfo;
using testing::TestSuite;

// An explicit instantiation may name a private member.
template <class Tag, auto Member>
struct Reveal {
  friend typename Tag::Type member(Tag /*tag*/) { return Member; }
};

template <class Owner, class Value, int Distinction = 0>
struct Member {
  using Type = Value Owner::*;
};
using TestShouldRun = Member<TestInfo, bool>;
using MatchesFilter = Member<TestInfo, bool, 1>;
using IsDisabled = Member<TestInfo, bool, 2>;
using SuiteShouldRun = Member<TestSuite, bool>;
using SuiteTests = Member<TestSuite, std::vector<TestInfo*>>;
using SuiteOrder = Member<TestSuite, std::vector<int>>;
using SuiteSetUp = Member<TestSuite, void (*)()>;
using SuiteTearDown = Member<TestSuite, void (*)(), 1>;
using RunSuite = Member<TestSuite, void()>;
using ClearResults = Member<TestSuite, void(), 1>;
using AllListeners = Member<testing::TestEventListeners, testing::TestEventListener*()>;
using PropertiesMutex = Member<testing::TestResult, testing::internal::Mutex>;

PropertiesMutex::Type member(PropertiesMutex tag);
AllListeners::Type member(AllListeners tag);
TestShouldRun::Type member(TestShouldRun tag);
MatchesFilter::Type member(MatchesFilter tag);
IsDisabled::Type member(IsDisabled tag);
SuiteShouldRun::Type member(SuiteShouldRun tag);
SuiteTests::Type member(SuiteTests tag);
SuiteOrder::Type member(SuiteOrder tag);
SuiteSetUp::Type member(SuiteSetUp tag);
SuiteTearDown::Type member(SuiteTearDown tag);
RunSuite::Type member(RunSuite tag);
ClearResults::Type member(ClearResults tag);

template struct Reveal<PropertiesMutex, &testing::TestResult::test_properties_mutex_>;
template struct Reveal<AllListeners, &testing::TestEventListeners::repeater>;
template struct Reveal<TestShouldRun, &TestInfo::should_run_>;
template struct Reveal<MatchesFilter, &TestInfo::matches_filter_>;
template struct Reveal<IsDisabled, &TestInfo::is_disabled_>;
template struct Reveal<SuiteShouldRun, &TestSuite::should_run_>;
template struct Reveal<SuiteTests, &TestSuite::test_info_list_>;
template struct Reveal<SuiteOrder, &TestSuite::test_indices_>;
template struct Reveal<SuiteSetUp, &TestSuite::set_up_tc_>;
template struct Reveal<SuiteTearDown, &TestSuite::tear_down_tc_>;
template struct Reveal<RunSuite, &TestSuite::Run>;
template struct Reveal<ClearResults, &TestSuite::ClearResult>;

template <class Tag, class Owner>
auto& flag(const Owner& owner) {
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
    if (narrows) {
      const Description description{test};
      const bool is_wanted = host.selects(description.test_case()) && flag<MatchesFilter>(test);
      if (!is_wanted || !host.is_in_shard(description.test_case())) {
        if (is_wanted) ++selected.in_other_shards;
        flag<TestShouldRun>(test) = false;
        flag<MatchesFilter>(test) = false;
      }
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

testing::TestEventListener& all_listeners() {
  return *(testing::UnitTest::GetInstance()->listeners().*member(AllListeners{}))();
}

bool is_passed_over(const TestInfo& test) { return test.is_reportable() && !test.should_run(); }

bool has_fixture(const TestSuite& suite) {
  return flag<SuiteSetUp>(suite) != nullptr || flag<SuiteTearDown>(suite) != nullptr;
}

void deselect(const TestSuite& suite) { flag<SuiteShouldRun>(suite) = false; }

void run_only(const TestSuite& suite, std::vector<TestInfo*> tests) {
  std::vector<int> order(tests.size());
  std::iota(order.begin(), order.end(), 0);
  const auto exchange = [&] {
    flag<SuiteTests>(suite).swap(tests);
    flag<SuiteOrder>(suite).swap(order);
  };
  exchange();
  flag<SuiteShouldRun>(suite) = true;
  auto& narrowed = const_cast<TestSuite&>(suite);
  (narrowed.*member(ClearResults{}))();
  (narrowed.*member(RunSuite{}))();
  deselect(suite);
  exchange();
}

void drop_last_tests(const TestSuite& suite, int count) {
  flag<SuiteTests>(suite).resize(static_cast<std::size_t>(suite.total_test_count() - count));
}

void cancel_tests_after(const testing::UnitTest& tests, const TestInfo* last) {
  bool is_after = last == nullptr;
  for_each_test(tests, [&](const TestInfo& test) {
    if (is_after) flag<TestShouldRun>(test) = false;
    is_after = is_after || &test == last;
  });
  deselect_empty_suites(tests);
}

}  // namespace proctor::gtest
