#include <set>

#include "settings_fixture.hpp"

namespace proctor {
namespace {

class FileNames : public SettingsTest {
 protected:
  [[nodiscard]] std::string report(const Words& words = {}) const {
    return settings(words).report_path(sample_report_name).filename().string();
  }
};

TEST_F(FileNames, ResultsGoBesideTheProgramOrWhereBazelCollectsThem) {
  EXPECT_EQ(settings().report_path(sample_report_name),
            root / "build/bin/TestResults/mytests_gcc12_x64.trx");
  write("testconfig.json", R"({"platformOptions": {"currentWorkingDirectory": "work"}})");
  EXPECT_EQ(settings().results_directory(), root / "work/TestResults");
  set("TEST_UNDECLARED_OUTPUTS_DIR", "/outputs");
  EXPECT_EQ(settings().results_directory(), "/outputs");
  EXPECT_EQ(settings({"--results-directory=typed"}).results_directory(), root / "typed");
}

TEST_F(FileNames, ExpandPlaceholdersAndMakeTheLastSegmentSafe) {
  const Settings loaded = settings({"--results-directory=/r"});
  EXPECT_EQ(loaded.result_path("a b/{pname}-{pid} {{tfm}}{ASM}{x", 7),
            "/r/a b/mytests-7_{gcc12}{ASM}{x");
  EXPECT_EQ(loaded.result_path("/else/{arch}", 7), "/else/x64");
  std::string time = loaded.result_path("{time}", 7).filename().string();
  std::replace_if(
      time.begin(), time.end(), [](char c) { return c >= '0' && c <= '9'; }, '0');
  EXPECT_EQ(time, "0000-00-00_00-00-00.0000000");
}

TEST_F(FileNames, EachSelectionHasItsOwnDefaultName) {
  std::set<std::string> names{report(), report({"--gtest_filter=A.a"}),
                              report({"--gtest_filter=A.b"}), report({"--filter-uid=A.a"}),
                              report({"--treenode-filter=/**"})};
  set("GTEST_TOTAL_SHARDS", "2");
  for (const char* index : {"0", "1"}) {
    set("GTEST_SHARD_INDEX", index);
    names.insert(report());
  }
  EXPECT_EQ(names.size(), 7U);
}

TEST_F(FileNames, TheSuffixIsStable) {
  EXPECT_EQ(report({"--filter-uid", "A.a", "A.b"}), report({"--filter-uid", "A.b", "A.a"}));
  EXPECT_EQ(report({"--gtest_filter=*", "--configuration=a/san"}), "mytests_gcc12_x64_a_san.trx");
  EXPECT_EQ(report({"--gtest_filter=A.a"}), "mytests_gcc12_x64_624506697602.trx");
}

TEST_F(FileNames, ASharedNameGainsTheSuffixInTheFrameworkDialect) {
  write("testconfig.json",
        R"({"commandLineOptions": {"report-trx": true, "report-trx-filename": "all.TRX"}})");
  EXPECT_EQ(report({"--gtest_filter=A.a"}), "all_624506697602.TRX");
  EXPECT_EQ(report({"--gtest_brief"}), "all.TRX");
  EXPECT_EQ(report({"--filter-uid=A.a", "--configuration=asan"}), "all.TRX");
  EXPECT_EQ(report({"--gtest_filter=A.a", "--dialect=framework", "--report-trx-filename=t.trx"}),
            "t.trx");
  set("commandLineOptions__report-trx-filename", "{pid}.trx");
  EXPECT_EQ(report({"--gtest_filter=A.a"}), std::to_string(os::process_id()) + ".trx");
}

TEST_F(FileNames, ShardsAndCTestLaunchesShareNoNameInThePlatformDialect) {
  write("testconfig.json", R"({"commandLineOptions":
    {"dialect": "platform", "report-trx": true, "report-trx-filename": "all.trx"}})");
  EXPECT_EQ(report(), "all.trx");
  EXPECT_EQ(report({"--gtest_filter=A.a"}), "all_624506697602.trx");
  set("GTEST_TOTAL_SHARDS", "2");
  set("GTEST_SHARD_INDEX", "0");
  const std::string first = report();
  set("GTEST_SHARD_INDEX", "1");
  EXPECT_NE(report(), first);
}

TEST(SafeFileName, AvoidsWhatSomeSystemRefuses) {
  EXPECT_EQ(safe_file_name("a b\t\"<>|:*?\\/@()^\xc3\xa9.txt"), "a_b______________\xc3\xa9.txt");
  EXPECT_EQ(safe_file_name("Com1.trx"), "_Com1.trx");
  EXPECT_EQ(safe_file_name("nul"), "_nul");
  EXPECT_EQ(safe_file_name(".."), "_..");
  EXPECT_EQ(safe_file_name("console"), "console");
}

}  // namespace
}  // namespace proctor
