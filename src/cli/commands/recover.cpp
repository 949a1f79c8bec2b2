#include "cli/recover/recover.hpp"

#include <memory>

#include "cli/commands/commands.hpp"

namespace proctor::cli {

void add_recover_command(CLI::App& app) {
  const auto directory = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("recover", "Rebuild the reports of runs that were killed.");
  command.add_option("DIR", *directory, "A results directory, or a directory to search for some.")
      ->type_name("PATH")
      ->required();
  command.footer(
      "Prints each verdict. Exits 0 once the reports are written, or if no run was killed.");
  command.callback([directory] { recover_runs(*directory); });
}

}  // namespace proctor::cli
