#include <proctor/run.hpp>
#include <proctor/usage_error.hpp>

#include "cli/commands/commands.hpp"
#include "cli/printing.hpp"

namespace proctor::cli {
namespace {

ExitCode run(int argc, char** argv) {
  CLI::App app{"Works with the reports of Proctor and of other test tools.", "proctor"};
  app.set_version_flag("--version", "Proctor " PROCTOR_VERSION);
  add_merge_command(app);
  add_history_command(app);
  add_recover_command(app);
  app.require_subcommand(0, 1);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::RequiredError::Subcommand(1);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::success : ExitCode::invalid_usage;
  }
  return ExitCode::success;
}

}  // namespace
}  // namespace proctor::cli

int main(int argc, char** argv) {
  try {
    return static_cast<int>(proctor::cli::run(argc, argv));
  } catch (const proctor::UsageError& error) {
    proctor::cli::print_error(error.what());
    return static_cast<int>(proctor::ExitCode::invalid_usage);
  } catch (const std::exception& error) {
    proctor::cli::print_error(error.what());
    return static_cast<int>(proctor::ExitCode::failure);
  }
}
