#include <fmt/format.h>

#include "settings/catalog.hpp"
#include "settings/core_options.hpp"
#include "settings/load.hpp"
#include "settings/state.hpp"

namespace proctor {
namespace {

std::string value_of(const Setting& setting) {
  constexpr std::size_t shown = 5;
  const std::span values{setting.values};
  if (values.size() <= shown) return fmt::format("{}", fmt::join(values, " "));
  return fmt::format("{} and {} more", fmt::join(values.first(shown), " "), values.size() - shown);
}

std::string describe_settings(std::span<const Option* const> members,
                              const Settings::State& state) {
  std::string text;
  for (const Option* option : members) {
    if (const Setting* setting = find_setting(state.settings, *option)) {
      text +=
          fmt::format("  --{} = {}  ({})\n", option->name, value_of(*setting),
                      setting->source == Source::command_line ? "command line" : setting->origin);
    } else if (!option->fallback.empty()) {
      text += fmt::format("  --{} = {}  (default)\n", option->name, option->fallback);
    }
  }
  return text;
}

std::string section(std::string_view title, std::string_view lines) {
  return fmt::format("\n{}:\n{}", title, lines.empty() ? "  none\n" : lines);
}

}  // namespace

std::string info_text(const Invocation& invocation, const LoadedSettings& loaded) {
  const Settings::State& state = loaded.settings.state();
  const Executable& executable = invocation.executable;

  std::string extensions;
  std::string settings = describe_settings(options::all, state);
  for (const Extension* extension : invocation.extensions) {
    extensions +=
        fmt::format("  {} {}: {}\n", extension->name, extension->version, extension->description);
    for (const Option* option : options_of(*extension)) {
      extensions += fmt::format("    --{}\n", option->name);
    }
    settings += describe_settings(options_of(*extension), state);
  }
  std::string files;
  for (const auto& file : state.config_files) files += fmt::format("  {}\n", file.string());
  // Names only: a value may be a secret, and this text goes into logs.
  std::string variables;
  for (const Property& variable : loaded.host_environment) {
    variables += fmt::format("  {}\n", variable.key);
  }

  std::string warnings;
  for (const std::string& warning : loaded.warnings) warnings += fmt::format("  {}\n", warning);

  return fmt::format(
      "Proctor {}\n  Executable: {} ({}|{})\n  Framework: {}\n  Dialect: {}\n"
      "  Results directory: {}\n{}{}{}{}{}",
      PROCTOR_VERSION, executable.path.string(), executable.compiler, executable.architecture,
      invocation.framework.name, state.dialect == Dialect::platform ? "platform" : "framework",
      state.results_directory.string(), section("Extensions", extensions),
      section("Config files, nearest first", files), section("Settings", settings),
      section("Variables set for the tests", variables),
      warnings.empty() ? "" : section("Warnings", warnings));
}

}  // namespace proctor
