#include "consumers/consumer.hpp"

#include <gmock/gmock.h>

#include <sstream>
#include <stdexcept>

namespace consumers {
namespace {

std::filesystem::path make_package(const support::Scratch& scratch, const char* generator,
                                   const char* ending) {
  must_succeed(support::Command{CPACK_PROGRAM},
               {"--config", support::build_directory() / "CPackConfig.cmake", "-G", generator, "-B",
                scratch.path()});
  return support::only_file_in(scratch.path(), ending);
}

}  // namespace

support::Finished must_succeed(const support::Command& command,
                               const support::Arguments& arguments) {
  support::Finished finished = command.run(arguments);
  if (finished.exit_code == 0) return finished;
  std::ostringstream message;
  message << command.path() << " failed:" << finished;
  throw std::runtime_error{message.str()};
}

void install_proctor(const std::filesystem::path& prefix) {
  // Moved afterwards, which fails any path that the package keeps.
  const std::string first = prefix.string() + "-first";
  must_succeed(support::Command{CMAKE_PROGRAM},
               {"--install", support::build_directory(), "--prefix", first});
  std::filesystem::rename(first, prefix);
}

void unpack_archive(const std::filesystem::path& prefix) {
  const support::Scratch scratch;
  std::filesystem::create_directory(prefix);
  must_succeed(support::Command{"tar"}, {"-xf", make_package(scratch, "TGZ", ".tar.gz"), "-C",
                                         prefix, "--strip-components=1"});
}

void unpack_deb(const std::filesystem::path& prefix) {
  const support::Scratch scratch;
  const std::filesystem::path deb = make_package(scratch, "DEB", ".deb");
  const support::Command dpkg{"dpkg-deb"};
  EXPECT_THAT(must_succeed(dpkg, {"--field", deb, "Depends"}).out,
              testing::HasSubstr("libpugixml"));
  must_succeed(dpkg, {"--extract", deb, scratch / "root"});
  std::filesystem::rename(scratch / "root/usr", prefix);
}

std::filesystem::path project_directory() {
  return support::source_directory() / "tests/consumers/project";
}

std::string commands_of(const std::filesystem::path& build, const char* target) {
  return must_succeed(support::Command{"ninja"}, {"-C", build, "-t", "commands", target}).out;
}

std::size_t count_of(std::string_view part, std::string_view text) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

support::Trx expect_whole_product(const support::Command& mytests) {
  using testing::HasSubstr;
  const support::Finished run =
      mytests.run({"--report-trx", "--crashdump", "--diagnostic", "--results-directory",
                   mytests.scratch() / "TestResults"});
  EXPECT_EQ(run.exit_code, 7) << run;
  support::Trx trx{run};
  EXPECT_EQ(trx.at("Shop.Opens").properties.at("Door"), "front");
  EXPECT_THAT(trx.at("Shop.Fails").message, HasSubstr("sold out"));
  EXPECT_THAT(trx.at("Last/Till.Crashes/0").stack, HasSubstr("Till_Crashes_Test::TestBody"));
  EXPECT_EQ(mytests.run({"--timeout", "soon"}).exit_code, 5);
  EXPECT_EQ(mytests.run({"--filter-uid", "Shop.Opens"}).exit_code, 0);
  return trx;
}

Consumer::Consumer(const std::string& part, support::Arguments definitions, Installer install) {
  install(prefix());
  definitions.insert(definitions.end(),
                     {"-GNinja", "-S", project_directory(), "-B", build(), "-DPART=" + part,
                      "-DCMAKE_PREFIX_PATH=" + prefix().string()});
  const support::Command cmake{CMAKE_PROGRAM};
  must_succeed(cmake, definitions);
  must_succeed(cmake, {"--build", build(), "--parallel", "2"});
}

}  // namespace consumers
