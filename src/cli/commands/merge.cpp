#include "cli/merge/merge.hpp"

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/merge/extensions.hpp"
#include "settings/values.hpp"

namespace proctor::cli {
namespace {

std::string flag_of(const Option& option) { return "--" + std::string{option.name}; }

/// Each use takes at most one value, so that an input can follow.
void declare(const Option& option, CLI::App& command) {
  CLI::Option* declared = nullptr;
  if (option.takes == Takes::nothing) {
    declared = command.add_flag(flag_of(option))->disable_flag_override();
  } else {
    declared = command.add_option(flag_of(option))->expected(option.bare.empty() ? 1 : 0, 1);
    declared->option_text(option.takes == Takes::texts ? "TEXT" : value_syntax(option));
  }
  declared->description(std::string{option.help})
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->group("Options of extensions");
}

std::vector<TypedOption> typed_options(const CLI::App& command) {
  std::vector<TypedOption> typed;
  for (const Option* option : merge_options()) {
    for (const std::string& value : command.get_option(flag_of(*option))->results()) {
      TypedOption& use = typed.emplace_back(TypedOption{.option = option});
      if (option->takes == Takes::nothing) continue;
      use.values.emplace_back(value.empty() ? option->bare : value);
    }
  }
  return typed;
}

}  // namespace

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
      ->allow_extra_args(false);
  for (const Option* option : merge_options()) declare(*option, command);
  command.footer("Prints the verdict. Exits 0 once the outputs are written, also if tests failed.");
  command.callback([arguments, &command] {
    const Paths outputs{arguments->outputs.begin(), arguments->outputs.end()};
    std::vector<TypedOption> typed = typed_options(command);
    if (outputs.empty() && typed.empty()) throw CLI::RequiredError{"--output"};
    merge_reports({arguments->inputs.begin(), arguments->inputs.end()}, outputs,
                  merge_settings(std::move(typed), outputs));
  });
}

}  // namespace proctor::cli
