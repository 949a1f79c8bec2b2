// The installed package, in projects with settings of their own.

#include <gmock/gmock.h>

#include <set>

#include "consumers/consumer.hpp"

namespace consumers {
namespace {

using support::Finished;
using support::Trx;
using testing::HasSubstr;
using testing::Not;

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

TEST(Package, WorksUnderCTestWithDebugContainersAndAGoogleTestThatIsDeclaredLater) {
  const Consumer consumer{
      "own_googletest",
      {"-DCMAKE_CXX_FLAGS=-D_GLIBCXX_DEBUG", "-DGOOGLETEST_SOURCE=" GOOGLETEST_SOURCE}};
  expect_whole_product(consumer.program("mytests"));
  expect_ctest_to_keep_every_report(consumer);
}

TEST(Package, WorksFromAnArchiveWithoutExceptionsAndRttiUnderLinkTimeOptimisation) {
  const Consumer consumer{
      "usual",
      {"-DCMAKE_CXX_FLAGS=-O1 -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections",
       "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--gc-sections", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"},
      unpack_archive};
  expect_whole_product(consumer.program("mytests"));
}

TEST(Package, WorksFromADebWithClangAndCxx23AndTestsInASharedLibrary) {
  const Consumer consumer{
      "shared_tests", {"-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_CXX_STANDARD=23"}, unpack_deb};
  expect_whole_product(consumer.program("mytests"));
  must_succeed(support::Command{consumer.prefix() / "bin/proctor"}, {"--help"});
}

TEST(Package, WorksThroughPkgConfigInMesonWithCxx20) {
  const support::Scratch scratch;
  install_proctor(scratch / "prefix");
  support::Command meson{"meson"};
  meson.env("PKG_CONFIG_PATH", scratch / "prefix" / LIBRARY_DIRECTORY / "pkgconfig");
  must_succeed(meson, {"setup", scratch / "build", project_directory()});
  must_succeed(meson, {"compile", "-C", scratch / "build"});
  expect_whole_product(support::Command{scratch / "build/mytests"});
}

/// These reach the private members of GoogleTest that the adapter uses.
void expect_scheduling(const support::Command& mytests, const Trx& serial) {
  for (const char* option : {"--parallel=2", "--isolation=test", "--isolation=suite"}) {
    SCOPED_TRACE(option);
    const support::Scratch results;
    const Finished run =
        mytests.run({option, "--report-trx", "--results-directory", results.path()});
    EXPECT_EQ(run.exit_code, 7) << run;
    EXPECT_THAT(run.out + run.err, Not(HasSubstr("Sanitizer")));
    const Trx trx{support::only_file_in(results.path(), ".trx")};
    for (const char* outcome : {"Passed", "Failed", "NotExecuted"}) {
      EXPECT_THAT(trx.names_with(outcome),
                  testing::UnorderedElementsAreArray(serial.names_with(outcome)));
    }
  }
}

TEST(Package, LeavesTheProjectItsNewerGoogleTestAndLibrariesUnderTheAddressSanitizer) {
  if (!std::filesystem::exists(NEWER_LIBRARIES "/include")) {
    GTEST_SKIP() << ".ci/setup installs " NEWER_LIBRARIES " where there is micromamba";
  }
  const Consumer consumer{"own_libraries",
                          {"-DNEWER_LIBRARIES=" NEWER_LIBRARIES, "-DCMAKE_CXX_STANDARD=23"}};
  const support::Command mytests = consumer.program("mytests");
  const Trx trx = expect_whole_product(mytests);
  EXPECT_EQ(trx.at("Libraries.AreTheProjectsOwn").outcome, "Passed");
  EXPECT_THAT(trx.at("Libraries.AreTheProjectsOwn").out, HasSubstr("logged by the test"));
  expect_scheduling(mytests, trx);

  // In one process, with every library of Proctor's in use beside the project's.
  mytests.scratch().write("testconfig.json", R"({"commandLineOptions": {"report-ctrf": true}})");
  const Finished clean = mytests.run({"--in-process", "--diagnostic", "--report-trx",
                                      "--history=history.db", "--gtest_filter=Libraries.*"});
  EXPECT_EQ(clean.exit_code, 0) << clean;
  EXPECT_EQ(clean.err, "");
}

TEST(Package, DefinesNoSymbolOfItsLibrariesUnderTheOriginalName) {
  const support::Scratch scratch;
  install_proctor(scratch / "prefix");
  support::Arguments arguments{"--extern-only", "--defined-only"};
  for (const auto& archive : support::files_in(scratch / "prefix" / LIBRARY_DIRECTORY, ".a")) {
    arguments.push_back(archive);
  }
  const std::string symbols = must_succeed(support::Command{"nm"}, arguments).out;
  for (const char* ours : {"11proctor_fmt", "14proctor_spdlog", "proctor_extension_history"}) {
    EXPECT_NE(symbols.find(ours), std::string::npos) << ours;
  }
  for (const char* mangled : {"3fmt", "6spdlog", "8nlohmann", "4pugi", "3CLI", "4utf8", " XXH",
                              " sqlite3", " curl_", " dwfl_", " dwarf_"}) {
    EXPECT_EQ(symbols.find(mangled), std::string::npos) << mangled;
  }
}

TEST(Package, CompilesTheAdapterOnceForFiftyExecutables) {
  const std::string commands = commands_of(Consumer{"fifty"}.build(), "fifty");
  EXPECT_EQ(count_of("/libproctor_core.a ", commands), 50U);
  EXPECT_EQ(count_of(" -c ", commands), 50U + 2U) << "The adapter and its main.";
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
