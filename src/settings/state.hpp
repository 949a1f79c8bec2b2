#pragma once

#include <cstddef>
#include <filesystem>
#include <proctor/result.hpp>
#include <proctor/run.hpp>
#include <proctor/settings.hpp>
#include <string>
#include <vector>

namespace proctor {

enum class Source : std::uint8_t { variable, command_line, environment_key, file };

/// An option with its values, checked and in their standard spelling.
struct Setting {
  const Option* option = nullptr;
  std::vector<std::string> values{};  ///< Empty if it was turned off.
  Source source = Source::command_line;
  /// For messages: `--timeout`, a variable's name, or a file and a key.
  std::string origin{};
  std::size_t distance = 0;  ///< Its layer's place, nearest first.
};

/// What one source says: the command line, the environment, a config file or a profile in it.
struct Layer {
  std::vector<Setting> settings{};
  std::vector<Property> host_environment{};
  std::vector<TestRule> test_rules{};
  std::filesystem::path result_directory{};   ///< `platformOptions:resultDirectory`
  std::filesystem::path working_directory{};  ///< `platformOptions:currentWorkingDirectory`
  std::vector<std::string> warnings{};
};

/// Null if `option` is not among `settings`.
[[nodiscard]] const Setting* find_setting(const std::vector<Setting>& settings,
                                          const Option& option);

struct Settings::State {
  std::vector<Setting> settings{};  ///< One for each option in force.
  std::vector<TestRule> test_rules{};
  std::optional<Shard> shard{};
  Dialect dialect = Dialect::framework;
  std::filesystem::path results_directory{};
  Executable executable{};
  int process_id = 0;
  TimePoint start{};
  /// Tells this selection of tests from others. Empty if all are selected.
  std::string selection_suffix{};
  bool is_selected_by_framework = false;              ///< By its own filter, or as a shard.
  std::vector<std::filesystem::path> config_files{};  ///< Nearest first.
};

}  // namespace proctor
