// The installed package, in projects with settings of their own.

#include <gmock/gmock.h>

#include <set>

#include "consumers/consumer.hpp"
#include "support/trx.hpp"

namespace consumers {
namespace {

using support::Finished;
using support::Trx;
using testing::HasSubstr;

/// Uses both bundled extensions, the adapter, and an exception inside Proctor.
Trx expect_whole_product(const Consumer& consumer) {
  const support::Command mytests = consumer.program("mytests");
  const Finished run = mytests.run({"--report-trx", "--crashdump", "--diagnostic",
                                    "--results-directory", mytests.scratch() / "TestResults"});
  EXPECT_EQ(run.exit_code, 7) << run;
  Trx trx{run};
  EXPECT_EQ(trx.at("Shop.Opens").properties.at("Door"), "front");
  EXPECT_THAT(trx.at("Shop.Fails").message, HasSubstr("sold out"));
  EXPECT_THAT(trx.at("Last/Till.Crashes/0").stack, HasSubstr("Till_Crashes_Test::TestBody"));
  EXPECT_EQ(mytests.run({"--timeout", "soon"}).exit_code, 5);
  EXPECT_EQ(mytests.run({"--filter-uid", "Shop.Opens"}).exit_code, 0);
  return trx;
}

void expect_ctest_to_keep_every_report(const Consumer& consumer) {
  const support::Command ctest{CTEST_PROGRAM};
  std::filesystem::copy(
      ctest.scratch().write("testconfig.json", R"({"commandLineOptions": {"report-trx": true}})"),
      consumer.build());
  const Finished run = ctest.run({"--test-dir", consumer.build(), "-j8"});
  EXPECT_THAT(run.out, HasSubstr("2 tests failed out of 24")) << run;
  EXPECT_THAT(run.out, HasSubstr("Shop.Fails (Failed)"));
  EXPECT_THAT(run.out, HasSubstr("Shop.Skips (Skipped)"));
  EXPECT_THAT(run.out, HasSubstr("Last/Till.Crashes/0 (Subprocess aborted)"));

  std::set<std::string> reported;
  for (const auto& file : support::files_in(consumer.build() / "TestResults")) {
    const Trx trx{file};
    ASSERT_EQ(trx.results.size(), 1U) << file;
    reported.insert(trx.results.front().name);
  }
  EXPECT_EQ(reported.size(), 24U);
}

TEST(Package, WorksInACxx17ProjectThatCTestRunsInParallel) {
  const Consumer consumer{"usual"};
  expect_whole_product(consumer);
  expect_ctest_to_keep_every_report(consumer);
}

TEST(Package, WorksWithoutExceptionsAndRttiUnderLinkTimeOptimisation) {
  expect_whole_product(Consumer{
      "usual",
      {"-DCMAKE_CXX_FLAGS=-O1 -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections",
       "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--gc-sections", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"}});
}

TEST(Package, WorksWithDebugContainersAndAGoogleTestThatIsDeclaredLater) {
  expect_whole_product(
      Consumer{"own_googletest",
               {"-DCMAKE_CXX_FLAGS=-D_GLIBCXX_DEBUG", "-DGOOGLETEST_SOURCE=" GOOGLETEST_SOURCE}});
}

TEST(Package, LeavesTheProjectItsOwnLibraries) {
  const Consumer consumer{"own_libraries"};
  const Trx trx = expect_whole_product(consumer);
  EXPECT_EQ(trx.at("Libraries.AreTheProjectsOwn").outcome, "Passed");
  EXPECT_THAT(trx.at("Libraries.AreTheProjectsOwn").out, HasSubstr("logged by the test"));

  // Here the versions are the same, so only the symbols can show that another would not clash.
  const std::string symbols =
      must_succeed(
          support::Command{"nm"},
          {"--extern-only", "--defined-only", support::build_directory() / "src/libproctor_core.a",
           support::build_directory() / "src/libproctor_gtest_support.a"})
          .out;
  EXPECT_NE(symbols.find("11proctor_fmt"), std::string::npos);
  for (const char* mangled : {"N3fmt", "N6spdlog", "N8nlohmann", "N3CLI", "N4utf8", " XXH"}) {
    EXPECT_EQ(symbols.find(mangled), std::string::npos) << mangled;
  }
}

TEST(Package, CanLeaveOutExtensionsAndUnprefixedOptions) {
  const Consumer consumer{"own_arguments",
                          {"-DPROCTOR_EXTENSIONS=none", "-DPROCTOR_PREFIX_ONLY=ON"}};
  const support::Command mytests = consumer.program("mytests");

  const Finished own =
      mytests.run({"--timeout", "soon", "--output=x", "@file", "--gtest_filter=*.Opens"});
  EXPECT_EQ(own.exit_code, 0) << own;
  EXPECT_THAT(own.out, HasSubstr("<--timeout><soon><--output=x><@file><--gtest_filter"));
  EXPECT_THAT(own.out, HasSubstr("[  PASSED  ] 1 test."));

  EXPECT_EQ(mytests.run({"--proctor-timeout=5m", "--timeout", "soon"}).exit_code, 7);
  const Finished absent = mytests.run({"--proctor-report-trx"});
  EXPECT_EQ(absent.exit_code, 5);
  EXPECT_THAT(absent.err, HasSubstr("report-trx"));
}

}  // namespace
}  // namespace consumers
