#include "support/verdicts.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "support/command.hpp"

namespace {

using support::Command;
using support::Finished;
using support::Verdicts;
using support::verdicts_in_report;
using support::verdicts_on_console;

class UpstreamSuite : public testing::TestWithParam<std::string> {
 protected:
  static Finished run(const char* folder, support::Arguments arguments = {}) {
    Command program{support::build_directory() / "tests/upstream" / folder / GetParam()};
    // Some suites use fixed names there.
    program.env("TEST_TMPDIR", program.scratch().path().string() + "/");
    if (!arguments.empty()) arguments.insert(arguments.end(), {"--results-directory=TestResults"});
    return program.run(arguments);
  }
};

/// Their `main` provokes failures, checks GoogleTest's answer to them, and returns 0.
bool fails_on_purpose(std::string_view suite) {
  return suite == "gtest_environment_test" || suite == "gtest_repeat_test" ||
         suite.ends_with("_stress_test") || suite == "gtest_assert_by_exception_test";
}

TEST_P(UpstreamSuite, GivesTheVerdictsOfGoogleTestsMain) {
  const Finished plain = run("plain");
  const Verdicts expected = verdicts_on_console(plain);
  ASSERT_THAT(expected, testing::Not(testing::IsEmpty())) << plain;
  std::printf("%zu verdicts, exit code %d\n", expected.size(), plain.exit_code);

  const Finished bare = run("proctor");
  EXPECT_EQ(verdicts_on_console(bare), expected);
  EXPECT_EQ(bare.exit_code, plain.exit_code) << bare;

  const Finished framework = run("proctor", {"--dialect=framework", "--report-trx", "--crashdump"});
  EXPECT_EQ(verdicts_on_console(framework), expected);
  EXPECT_EQ(verdicts_in_report(framework, expected), expected);
  EXPECT_EQ(framework.exit_code, plain.exit_code) << framework;

  const Finished platform = run("proctor", {"--report-trx", "--crashdump"});
  EXPECT_EQ(verdicts_in_report(platform, expected), expected);
  EXPECT_EQ(platform.exit_code, plain.exit_code != 0 || fails_on_purpose(GetParam()) ? 2 : 0)
      << platform;
  EXPECT_THAT(support::files_in(platform.results(), ".dmp"), testing::IsEmpty());
}

const std::vector<std::string> suites{
#include "suites.inc"
};

INSTANTIATE_TEST_SUITE_P(, UpstreamSuite, testing::ValuesIn(suites), [](const auto& row) {
  std::string name = row.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
