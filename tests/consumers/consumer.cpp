#include "consumers/consumer.hpp"

#include <sstream>
#include <stdexcept>

namespace consumers {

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

Consumer::Consumer(const std::string& part, support::Arguments definitions) {
  install_proctor(scratch_ / "prefix");
  definitions.insert(
      definitions.end(),
      {"-GNinja", "-S", support::source_directory() / "tests/consumers/project", "-B", build(),
       "-DPART=" + part, "-DCMAKE_PREFIX_PATH=" + (scratch_ / "prefix").string()});
  const support::Command cmake{CMAKE_PROGRAM};
  must_succeed(cmake, definitions);
  must_succeed(cmake, {"--build", build(), "--parallel", "2"});
}

}  // namespace consumers
