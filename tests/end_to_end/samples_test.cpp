#include <gmock/gmock.h>

#include "support/command.hpp"
#include "support/trx.hpp"

namespace {

TEST(QuickStart, PassesFailsAndOnRequestCrashes) {
  support::Command sample{support::build_directory() / "samples/quickstart/stack_tests"};
  const support::Arguments arguments{"--report-trx", "--crashdump",
                                     "--results-directory=TestResults"};
  const auto failed = sample.run(arguments);
  EXPECT_EQ(failed.exit_code, 2) << failed;
  EXPECT_THAT(support::Trx{failed}.names_with("Failed"),
              testing::ElementsAre("Stack.ShowsTheFirstOfTwo"));

  const auto crashed = sample.env("DEMO_CRASH", "1").run(arguments);
  EXPECT_EQ(crashed.exit_code, 7) << crashed;
  EXPECT_THAT(support::Trx{crashed}.at("Stack.ShowsZeroWhenEmpty").stack,
              testing::HasSubstr("Stack::top"));
}

}  // namespace
