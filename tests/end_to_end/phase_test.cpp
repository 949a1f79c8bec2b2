#include <gmock/gmock.h>

#include "support/command.hpp"
#include "support/trx.hpp"

namespace {

using support::Program;
using support::Trx;
using testing::ElementsAre;
using testing::HasSubstr;

struct Trouble {
  const char* name;
  const char* blamed;
  int exit_code;
  const char* text = "trouble in ";
  std::string program = "phases";
};

void PrintTo(const Trouble& trouble, std::ostream* stream) { *stream << trouble.name; }

const Trouble troubles[] = {
    {"fail_suite_set_up", "Fixture.SetUpTestSuite", 2},
    {"fail_suite_tear_down", "Fixture.TearDownTestSuite", 2},
    {"fail_environment_set_up", "phases.Global environment set-up", 2},
    {"fail_environment_tear_down", "phases.Global environment tear-down", 2},
    {"fail_constructor", "phases.Outside any suite", 2},
    {"fail_destructor", "phases.Process exit", 2},
    {"crash_constructor", "phases.Process start-up", 7},
    {"crash_suite_set_up", "Fixture.SetUpTestSuite", 7},
    {"crash_suite_tear_down", "Fixture.TearDownTestSuite", 7},
    {"crash_environment_set_up", "phases.Global environment set-up", 7},
    {"crash_environment_tear_down", "phases.Global environment tear-down", 7},
    {"crash_destructor", "phases.Process exit", 7},
    {"exit_constructor", "phases.Process start-up", 7},
    {"exit_environment_tear_down", "phases.Global environment tear-down", 7},
    {"exit_destructor", "phases.Process exit", 7},
    {"leaked_mock", "phases.Process exit", 7, "should be deleted but never is"},
    {"leaked_memory", "phases_asan.Process exit", 7, "LeakSanitizer: detected memory leaks",
     "phases_asan"},
};

class TroubleOutsideTests : public testing::TestWithParam<Trouble> {
 protected:
  void SetUp() override { REQUIRE_PROGRAM(GetParam().program); }
  static support::Finished run(const support::Arguments& arguments) {
    return Program{GetParam().program}.env("TROUBLE", GetParam().name).run(arguments);
  }
};

TEST_P(TroubleOutsideTests, IsAFailedResultThatCarriesTheText) {
  const auto finished = run({"--report-trx", "--crashdump"});
  EXPECT_EQ(finished.exit_code, GetParam().exit_code) << finished;
  const Trx trx{finished};
  EXPECT_EQ(trx.outcome, "Failed");
  ASSERT_THAT(trx.names_with("Failed"), ElementsAre(GetParam().blamed));
  EXPECT_THAT(trx.at(GetParam().blamed).message, HasSubstr(GetParam().text));
  EXPECT_THAT(finished.out, HasSubstr(GetParam().text));
}

TEST_P(TroubleOutsideTests, IsNeverGreenInTheFrameworkDialect) { EXPECT_NE(run({}).exit_code, 0); }

TEST_P(TroubleOutsideTests, NeverLeavesAGreenReportInProcess) {
  const auto finished = run({"--report-trx", "--in-process"});
  EXPECT_EQ(Trx{finished}.outcome, "Failed") << finished;
  EXPECT_THAT(Trx{finished}.names_with("Failed"), testing::Not(testing::IsEmpty()));
}

INSTANTIATE_TEST_SUITE_P(Each, TroubleOutsideTests, testing::ValuesIn(troubles),
                         [](const auto& row) { return row.param.name; });

TEST(NoTroubleOutsideTests, AddsNoResult) {
  for (const char* program : {"phases", "phases_asan"}) {
    REQUIRE_PROGRAM(program);
    const auto run = Program{program}.run({"--report-trx", "--crashdump"});
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(Trx{run}.names(), ElementsAre("Fixture.Passes", "Last.MayLeak"));
    EXPECT_EQ(Trx{run}.outcome, "Completed");
    EXPECT_THAT(support::files_in(run.results()), ElementsAre(Trx{run}.path));
  }
}

}  // namespace
