#pragma once

#include <CLI/CLI.hpp>

namespace proctor::cli {

// Each adds a subcommand whose callback does the work. A callback fails by throwing.
void add_history_command(CLI::App& app);
void add_merge_command(CLI::App& app);
void add_recover_command(CLI::App& app);

}  // namespace proctor::cli
