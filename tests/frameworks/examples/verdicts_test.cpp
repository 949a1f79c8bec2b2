// Compares the verdicts in a TRX with those in the framework's own XML under its own main.

#include "frameworks/adapters.hpp"

namespace frameworks {
namespace {

using Example = testing::TestWithParam<std::string>;

struct OwnXml {
  Arguments arguments;
  std::string passed;
  std::string failed;
};

OwnXml own_xml_of(const std::string& example) {
  if (example.starts_with("doctest")) {
    return {{"-r=xml", "-o=own.xml"},
            "//TestCase[*/@test_case_success='true']/@name",
            "//TestCase[*/@test_case_success='false']/@name"};
  }
  if (example.starts_with("catch2")) {
    return {{"-r", "xml", "-o", "own.xml"},
            "//TestCase[OverallResult/@success='true']/@name",
            "//TestCase[OverallResult/@success='false']/@name"};
  }
  return {{"-m", "XML", "-r", "detailed", "-e", "own.xml"},
          "//TestCase[@result='passed']/@name",
          "//TestCase[@result='failed' or @result='aborted' or @result='timed-out']/@name"};
}

/// Without their suites, and without what tells equal names apart.
std::vector<std::string> own_names(const Trx& trx, std::string_view outcome) {
  std::vector<std::string> names;
  for (const auto& result : trx.results) {
    const std::string& name = result.method;
    if (result.outcome != outcome || name.ends_with("(as a dependency)")) continue;
    const bool is_told_apart = name.ends_with(')') && name.find(".cpp") != std::string::npos;
    names.push_back(name.substr(0, is_told_apart ? name.rfind(" (") : name.size()));
  }
  return names;
}

TEST_P(Example, GivesTheSameVerdictsAsUnderItsOwnMain) {
  const OwnXml xml = own_xml_of(GetParam());
  const Finished own = Program{GetParam() + "_plain"}.run(xml.arguments);
  const auto passed = support::xpath(*own.scratch / "own.xml", xml.passed);
  const auto failed = support::xpath(*own.scratch / "own.xml", xml.failed);
  ASSERT_THAT(passed + failed, Not(IsEmpty()));
  std::cout << passed.size() << " pass and " << failed.size() << " fail\n";
  for (const Arguments& schedule : schedules) {
    const Finished run =
        Program{GetParam()}.run(schedule + Arguments{"--report-trx", "--on-crash", "continue"});
    const Trx trx{run};
    EXPECT_THAT(own_names(trx, "Passed"), testing::UnorderedElementsAreArray(passed));
    EXPECT_THAT(own_names(trx, "Failed"), testing::UnorderedElementsAreArray(failed));
    EXPECT_EQ(run.exit_code == 0, own.exit_code == 0) << run;
  }
}

const std::string examples[] = {
#include "examples.inc"
};
INSTANTIATE_TEST_SUITE_P(Upstream, Example, testing::ValuesIn(examples),
                         [](const auto& row) { return row.param; });

}  // namespace
}  // namespace frameworks
