#include "terminal/summary.hpp"

#include <gtest/gtest.h>

#include "terminal/highlights.hpp"

namespace proctor {
namespace {

using namespace std::chrono_literals;

Result result_of(std::string uid, Outcome outcome, Duration duration = {}) {
  Result result;
  result.test.uid = std::move(uid);
  result.outcome = outcome;
  result.duration = duration;
  return result;
}

template <class List>
std::string text_of(const List& list) {
  Page page;
  list.write(page);
  return page.text();
}

bool reads_as_passed(const RunFacts& facts) {
  Page page;
  write_summary(page, facts, {});
  return page.text().find("Passed") != std::string::npos;
}

TEST(Summary, ReadsAsPassedOnlyForACompleteRunWithTheCodeOfSuccess) {
  RunFacts facts;
  facts.counts.passed = 1;
  EXPECT_FALSE(reads_as_passed(facts));
  for (int code = 0; code < 20; ++code) {
    facts.verdict = {.code = static_cast<ExitCode>(code), .exit_status = 0};
    EXPECT_EQ(reads_as_passed(facts), code == 0) << code;
  }
  facts.verdict = Verdict{};
  facts.incomplete = "The host died.";
  EXPECT_FALSE(reads_as_passed(facts));
}

TEST(FlakyTests, AreThoseThatPassedAndFailedInEitherOrderAmongMany) {
  FlakyTests flaky;
  flaky.add(result_of("A.fails_first", Outcome::failed));
  for (int round = 0; round < 3; ++round) {
    for (int test = 0; test < 5000; ++test) {
      const bool fails = test % 100 == 1 || (test == 70 && round == 2);
      flaky.add(result_of(std::to_string(test), fails ? Outcome::failed : Outcome::passed));
    }
  }
  flaky.add(result_of("A.fails_first", Outcome::passed));
  flaky.add(result_of("0", Outcome::cancelled));
  flaky.add(result_of("1", Outcome::skipped));

  EXPECT_EQ(text_of(flaky),
            "\nFlaky tests:\n  70 (failed 1 of 3 times)\n  A.fails_first (failed 1 of 2 times)\n");
}

TEST(FlakyTests, CountThePassesBeforeTheFirstFailureOfTheRun) {
  FlakyTests flaky;
  for (int test = 0; test < 3500; ++test) {
    flaky.add(result_of(std::to_string(test % 1000), Outcome::passed));
  }
  flaky.add(result_of("7", Outcome::failed));

  EXPECT_EQ(text_of(flaky), "\nFlaky tests:\n  7 (failed 1 of 5 times)\n");
}

TEST(SlowestTests, AreListedSlowestFirst) {
  SlowestTests slowest{2};
  slowest.add(result_of("A.a", Outcome::passed, 5ms));
  slowest.add(result_of("A.b", Outcome::passed, 1ms));
  slowest.add(result_of("A.c", Outcome::failed, 2s));
  slowest.add(result_of("A.d", Outcome::skipped, 9s));
  slowest.add(result_of("A.e", Outcome::passed, 4ms));

  EXPECT_EQ(text_of(slowest), "\nSlowest tests:\n  2s 000ms A.c\n  5ms A.a\n");
}

TEST(FailedTests, AreNamedOnceAndAtMostTen) {
  FailedTests failed;
  for (const char* uid : {"a", "b", "a"}) failed.add(result_of(uid, Outcome::failed));
  EXPECT_EQ(text_of(failed), "\nFailures:\n  a\n  b\n");

  for (int test = 0; test < 50; ++test)
    failed.add(result_of(std::to_string(test), Outcome::errored));
  EXPECT_EQ(text_of(failed),
            "\nFirst failures:\n  a\n  b\n  0\n  1\n  2\n  3\n  4\n  5\n  6\n  7\n");
}

}  // namespace
}  // namespace proctor
