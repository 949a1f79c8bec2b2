#include "cli/merge/merge.hpp"

#include <memory>

#include "cli/commands/commands.hpp"

namespace proctor::cli {

void add_merge_command(CLI::App& app) {
  struct Arguments {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("merge", "Combine test reports, and convert them.");
  command
      .add_option("INPUT", arguments->inputs,
                  "A TRX, JUnit, CTRF or GoogleTest XML report, or a directory to search for them.")
      ->type_name("PATH")
      ->required();
  command
      .add_option("-o,--output", arguments->outputs,
                  "A report to write: .trx, .xml (JUnit), .json (CTRF) or .html. May be repeated.")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->required();
  command.footer("Prints the verdict. Exits 0 once the outputs are written, also if tests failed.");
  command.callback([arguments] {
    merge_reports({arguments->inputs.begin(), arguments->inputs.end()},
                  {arguments->outputs.begin(), arguments->outputs.end()});
  });
}

}  // namespace proctor::cli
