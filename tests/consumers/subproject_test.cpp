// Proctor as a part of another project's build.

#include <gmock/gmock.h>

#include "consumers/consumer.hpp"

namespace consumers {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

/// The folder enclosing/, copied to a scratch directory.
class Enclosing {
 public:
  Enclosing() {
    fs::copy(support::source_directory() / "tests/consumers/enclosing", scratch / "project");
    fs::copy(project_directory() / "mytests.cpp", scratch / "project");
  }

  [[nodiscard]] fs::path build() const { return scratch / "build"; }

  /// From nothing. What an earlier build compiled, the compiler cache still has.
  [[nodiscard]] support::Finished configure(const fs::path& proctor,
                                            support::Arguments definitions) const {
    fs::remove_all(build());
    definitions.insert(
        definitions.end(),
        {"-GNinja", "-S", scratch / "project", "-B", build(),
         "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache", "-DPROCTOR_SOURCE=" + proctor.string(),
         std::string{"-DGOOGLETEST_SOURCE="} + GOOGLETEST_SOURCE});
    return cmake_.run(definitions);
  }

  void compile() const {
    const support::Finished finished =
        cmake_.start({"--build", build(), "--parallel", "2"}).wait(std::chrono::minutes{9});
    ASSERT_EQ(finished.exit_code, 0) << finished;
  }

  /// A repository of the sources as they are now, committed or not.
  [[nodiscard]] std::string make_repository() const {
    const fs::path repository = scratch / "proctor.git";
    const support::Command git{"git"};
    must_succeed(git, {"init", "--bare", "--initial-branch=main", repository});
    const auto in_sources = [&](support::Arguments arguments) {
      arguments.insert(arguments.begin(),
                       {"-C", support::source_directory(), "--git-dir", repository, "--work-tree=.",
                        "-c", "user.name=Test", "-c", "user.email=test@example.invalid"});
      must_succeed(git, arguments);
    };
    in_sources({"add", "CMakeLists.txt", "extensions", "include", "samples", "src", "tests"});
    in_sources({"commit", "--no-gpg-sign", "--no-verify", "--message=Sources"});
    return "file://" + repository.string();
  }

  support::Scratch scratch;

 private:
  support::Command cmake_{CMAKE_PROGRAM};
};

void expect_a_modest_guest(const Enclosing& project) {
  EXPECT_EQ(support::read_file(project.build() / "after.txt"),
            support::read_file(project.build() / "before.txt"));
  const std::string commands = commands_of(project.build(), "all");
  EXPECT_THAT(commands, HasSubstr(" lib/libgtest.a"));
  EXPECT_THAT(commands, Not(HasSubstr("-linux-gnu/libgtest")));
  EXPECT_THAT(commands, Not(HasSubstr("proctor_junit")));
  EXPECT_THAT(commands, Not(HasSubstr("proctor/tests")));
  must_succeed(support::Command{CMAKE_PROGRAM},
               {"--install", project.build(), "--prefix", project.scratch / "prefix"});
  EXPECT_FALSE(fs::exists(project.scratch / "prefix"));
}

void expect_ctest_to_use_the_config(const Enclosing& project, const std::string& report) {
  const support::Finished run =
      support::Command{CTEST_PROGRAM}.run({"--test-dir", project.build()});
  EXPECT_THAT(run.out, HasSubstr("0 tests failed out of 1")) << run;
  EXPECT_THAT(support::Trx{project.build() / "bin/TestResults" / report}.names(),
              testing::ElementsAre("Shop.Opens"));
}

std::string config_for(const std::string& report) {
  return R"({"commandLineOptions": {"report-trx": true, "report-trx-filename": ")" + report +
         "\"}}";
}

// One test, so that the second build finds the first one's objects in the cache.
TEST(Subproject, WorksThroughFetchContentAndAddSubdirectory) {
  const Enclosing project;
  const fs::path sources = project.scratch / "proctor";
  const support::Command mytests{project.build() / "bin/mytests"};

  const auto fetched = project.configure(sources, {"-DPROCTOR_URL=" + project.make_repository()});
  ASSERT_EQ(fetched.exit_code, 0) << fetched;
  project.compile();
  expect_a_modest_guest(project);
  expect_whole_product(mytests);

  project.scratch.write("project/testconfig.json", config_for("first.trx"));
  const auto added = project.configure(sources, {"-DGOOGLETEST_FIRST=ON"});
  ASSERT_EQ(added.exit_code, 0) << added;
  project.compile();
  expect_a_modest_guest(project);
  expect_ctest_to_use_the_config(project, "first.trx");

  project.scratch.write("project/testconfig.json", config_for("edited.trx"));
  project.compile();
  expect_ctest_to_use_the_config(project, "edited.trx");

  project.scratch.write("project/other.json", "{}");
  must_succeed(support::Command{CMAKE_PROGRAM},
               {project.build(), "-DCONFIG_ARGUMENTS=CONFIG;other.json"});
  project.compile();
  EXPECT_EQ(support::read_file(project.build() / "bin/mytests.testconfig.json"), "{}");
  expect_whole_product(support::Command{mytests.path()});
}

TEST(Subproject, NamesAMistakeInItsConfiguration) {
  const Enclosing project;
  project.scratch.write("mirror/cli11.tar.gz", "Not the pinned archive.");
  const std::string mirror = "-DPROCTOR_DOWNLOAD_MIRROR=" + (project.scratch / "mirror").string();
  const std::pair<support::Arguments, const char*> mistakes[] = {
      {{"-DCONFIG_ARGUMENTS=CONFIG;absent.json"}, "there is no config file"},
      {{"-DPROCTOR_DOWNLOAD=none", "-DCMAKE_IGNORE_PATH=/usr/include;/include"}, "libcli11-dev"},
      {{mirror, "-DCMAKE_IGNORE_PATH=/usr/include;/include"}, "does not match expected value"}};
  for (const auto& [definitions, message] : mistakes) {
    const support::Finished run = project.configure(support::source_directory(), definitions);
    EXPECT_NE(run.exit_code, 0) << run;
    EXPECT_THAT(run.out + run.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace consumers
