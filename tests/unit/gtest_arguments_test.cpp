#include "settings_fixture.hpp"

namespace proctor {
namespace {

using GoogleTestArguments = SettingsTest;
using Kind = Request::Kind;

Request inspect(const std::vector<const char*>& arguments) {
  return gtest::inspect_arguments(arguments.data(), arguments.size());
}

TEST_F(GoogleTestArguments, SayWhatKindOfLaunchThisIs) {
  EXPECT_EQ(inspect({"mine", "--gtest_repeat=-1", "--gtest_internal_other"}).kind, Kind::run);
  EXPECT_EQ(inspect({"--gtest_typo", "--gtest_internal_run_death_test=a|1|0|4"}).kind,
            Kind::internal);
  EXPECT_EQ(inspect({"--help"}).kind, Kind::describe);
  EXPECT_EQ(inspect({"--gtest_list_tests", "--gtest_break_on_failure"}).kind, Kind::describe);
  EXPECT_EQ(inspect({"--gtest_list_tests", "--gtest_list_tests=False"}).kind, Kind::run);
  set("GTEST_BREAK_ON_FAILURE", "false");  // GoogleTest takes all but "0" for true.
  EXPECT_EQ(inspect({}).kind, Kind::run_in_one_process);
  EXPECT_EQ(inspect({"--gtest_break_on_failure=0"}).kind, Kind::run);
}

TEST_F(GoogleTestArguments, SelectAlikeFromEverySource) {
  const std::string_view selection =
      inspect({"--gtest_filter=B.*", "--gtest_filter=A.*"}).selection;
  EXPECT_NE(selection, "");
  EXPECT_NE(inspect({"--gtest_filter="}).selection, "");
  write("flags", "--gtest_shuffle\n\n--gtest_filter=A.*\n");
  EXPECT_EQ(inspect({"--gtest_flagfile=flags"}).selection, selection);
  set("TESTBRIDGE_TEST_ONLY", "A.*");
  EXPECT_EQ(inspect({}).selection, selection);
  set("GTEST_FILTER", "*");
  EXPECT_EQ(inspect({}).selection, "");

  const std::string_view shard =
      inspect({"--gtest_total_shards=3", "--gtest_shard_index=1"}).selection;
  set("GTEST_TOTAL_SHARDS", "3");
  set("GTEST_SHARD_INDEX", "1");
  EXPECT_NE(shard, "");
  EXPECT_EQ(inspect({}).selection, shard);
}

TEST_F(GoogleTestArguments, NameEachMistake) {
  write("flags", "--gtest_brief\n--gtest_filter=A.*\r\n");
  for (const char* typed : {"--gtest_filtr", "-gtest_filter", "/gtest_filter", "--gtest-filter",
                            "--GTEST_FILTER", "--gtset_filter", "--gmock_filter"}) {
    EXPECT_EQ(inspect({(typed + std::string{"=A.*"}).c_str()}).error,
              "unknown GoogleTest flag '" + std::string{typed} + "'; did you mean --gtest_filter?");
  }
  const std::vector<std::pair<const char*, std::string_view>> mistakes{
      {"--gtest_list", "unknown GoogleTest flag '--gtest_list'; did you mean --gtest_list_tests?"},
      {"--gtest_", "unknown GoogleTest flag '--gtest_'; --help lists them"},
      {"--gtest_filter", "--gtest_filter: needs its value after '=', as in --gtest_filter=VALUE"},
      {"--gtest_repeat=ten", "--gtest_repeat: 'ten' is not a 32-bit whole number"},
      {"--gtest_repeat=", "--gtest_repeat: '' is not a 32-bit whole number"},
      {"--gtest_repeat=2147483648", "--gtest_repeat: '2147483648' is not a 32-bit whole number"},
      {"--gtest_flagfile=gone", "cannot read gone: No such file or directory"},
      {"--gtest_flagfile=flags", "flags:2: the line ends in CRLF; save the file with LF"},
  };
  for (const auto& [argument, message] : mistakes) EXPECT_EQ(inspect({argument}).error, message);
}

TEST_F(GoogleTestArguments, LeaveSimilarFlagsToTheProgram) {
  for (const char* argument : {"--test_filter=x", "gtest_filter", "--gtest", "--gpu", "-", ""}) {
    EXPECT_FALSE(gtest::owns_argument(argument)) << argument;
    EXPECT_EQ(inspect({argument}).error, "");
  }
}

}  // namespace
}  // namespace proctor
