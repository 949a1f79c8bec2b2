#include "support/crash_scene.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace support {
namespace {

Arguments selecting(std::string_view scene, Arguments options) {
  options.insert(options.end(), {"--report-trx", "--gtest_filter=Scene." + std::string{scene}});
  return options;
}

}  // namespace

CrashScene::CrashScene(const Command& command, std::string_view scene, Arguments options)
    : program{command.path()}, run{command.run(selecting(scene, std::move(options)))}, trx{run} {}

const TrxResult& CrashScene::failure() const {
  const auto failed = trx.names_with("Failed");
  if (failed.size() != 1) throw std::runtime_error{"not exactly one failure in:\n" + run.out};
  return trx.at(failed.front());
}

std::filesystem::path CrashScene::file(std::string_view ending) const {
  return only_file_in(run.results(), ending);
}

std::string CrashScene::debug(const Arguments& commands) const {
  // Reading the system libraries' debug files, where they are installed, takes most of a second.
  Arguments arguments{"-nx", "-batch", "-iex", "set debug-file-directory /nonexistent"};
  for (const std::string& command : commands) arguments.insert(arguments.end(), {"-ex", command});
  arguments.insert(arguments.end(), {program, file(".dmp")});
  return Command{"gdb"}.merge_streams().run(arguments).out;
}

std::string marked_line(std::string_view name) {
  const std::string source = read_file(source_directory() / "tests/programs/crash_scenes.cpp");
  const std::string_view before =
      std::string_view{source}.substr(0, source.find("// mark: " + std::string{name} + "\n"));
  if (before.size() == source.size()) throw std::runtime_error{"no mark " + std::string{name}};
  return std::to_string(std::ranges::count(before, '\n') + 1);
}

}  // namespace support
