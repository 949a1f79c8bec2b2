#include <gtest/gtest.h>

#include <proctor/history.hpp>
#include <proctor/policy.hpp>

#include "state/run_state.hpp"

namespace proctor {
namespace {

using namespace std::chrono_literals;

enum class Where : std::uint8_t { one_build, many_builds, ci };

/// A letter for each run: `p` passed, `F` failed, `m` did both.
Past past_from(std::string_view letters, Where where) {
  Past past{.days = 14};
  for (const char letter : letters) {
    past.runs.push_back({.outcome = static_cast<PastOutcome>(std::string_view{"pFm"}.find(letter)),
                         .build = where == Where::one_build ? 1 : past.runs.size() + 1,
                         .ci_branch = where == Where::ci ? 1U : 0U});
  }
  return past;
}

TEST(Classifier, TheFirstMatchingRuleLabelsAFailure) {
  const struct {
    std::string_view runs;
    Where where;
    std::string_view label;
  } rows[] = {
      {"", Where::ci, "REGRESSION"},
      {"ppp", Where::one_build, "REGRESSION"},
      {"pFFp", Where::ci, "REGRESSION"},
      {"FpFp", Where::many_builds, "REGRESSION"},
      {"F", Where::one_build, "failing: failed 1/1 in last 14d"},
      {"ppF", Where::ci, "failing: failed 1/3 in last 14d"},
      {"FpFFF", Where::one_build, "failing: failed 4/5 in last 14d"},
      {"FpFF", Where::ci, "flaky: failed 3/4 in last 14d"},
      {"Fp", Where::one_build, "flaky: failed 1/2 in last 14d"},
      {"pmp", Where::many_builds, "flaky: failed 1/3 in last 14d"},
      {"mmm", Where::ci, "flaky: failed 3/3 in last 14d"},
  };
  for (const auto& row : rows) {
    EXPECT_EQ(label_of(classify(past_from(row.runs, row.where))), row.label) << row.runs;
    EXPECT_EQ(label_of(standing_from(row.label).value()), row.label);
  }
  EXPECT_FALSE(standing_from("flaky"));
  EXPECT_FALSE(standing_from("odd: failed 1/2 in last 3d"));
}

TEST(Classifier, NeitherUnknownBuildsNorTwoBranchesShowFlakiness) {
  Past past = past_from("FpFp", Where::ci);
  for (std::size_t index = 0; index < past.runs.size(); ++index) {
    past.runs[index].build = 0;
    past.runs[index].ci_branch = 1 + index % 2;
  }
  EXPECT_FALSE(shows_flakiness(past));
}

TEST(SlowRule, HasAFloorAndAMinimumSampleAndForgivesOneColdRun) {
  const auto limit = [](Duration usual, std::size_t runs, Duration first) {
    Past past{.runs = std::vector<PastRun>(runs, {.duration = usual})};
    past.runs.front().duration = first;
    return pace_of(past, {}).value_or(Pace{}).limit;
  };
  EXPECT_EQ(limit(1ms, 10, 1ms), 101ms);
  EXPECT_EQ(limit(300s, 10, 300s), 900s);
  EXPECT_EQ(limit(1s, 10, 60s), 3s);
  EXPECT_EQ(limit(1s, 9, 1s), 0s);
}

struct LateSource : Policy {
  explicit LateSource(std::string_view runs) : past{past_from(runs, Where::ci)} {}
  void review(Run& /*run*/, const Amend& amend) override { amend(0, {.past = past}); }
  bool excuses(const Result& result) override {
    return result.evidence().standing.value().kind == Standing::Kind::flaky;
  }
  Past past;
};

TEST(LateSources, LabelBeforeAnyExcuseWhicheverComesFirst) {
  for (const bool is_swapped : {false, true}) {
    LateSource lesser{"pp"};
    LateSource greater{"FpFp"};
    RunState run{{}};
    run.require(Need::results);
    run.judge_with(is_swapped ? greater : lesser);
    run.judge_with(is_swapped ? lesser : greater);
    Result result;
    result.outcome = Outcome::failed;
    run.add_result(std::move(result));
    run.close();

    EXPECT_EQ(run.facts().results.at(0).evidence().labels,
              std::vector<std::string>{"flaky: failed 2/4 in last 14d"});
    EXPECT_EQ(run.facts().counts.excused, 1);
  }
}

}  // namespace
}  // namespace proctor
