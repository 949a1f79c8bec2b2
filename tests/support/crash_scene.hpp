#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/command.hpp"
#include "support/trx.hpp"

namespace support {

/// One test of tests/programs/crash_scenes.cpp, run with `--report-trx`.
struct CrashScene {
  CrashScene(const Command& command, std::string_view scene, Arguments options = {"--crashdump"});

  /// Throws unless exactly one result failed.
  [[nodiscard]] const TrxResult& failure() const;
  [[nodiscard]] std::filesystem::path file(std::string_view ending) const;
  /// What gdb prints when it has opened the dump and runs `commands`.
  [[nodiscard]] std::string debug(const Arguments& commands) const;

  std::filesystem::path program;
  Finished run;
  Trx trx;
};

/// The number of the line that ends in `// mark: NAME`.
[[nodiscard]] std::string marked_line(std::string_view name);

}  // namespace support
