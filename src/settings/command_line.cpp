// The only file that includes CLI11. It must not use the library's ready-made validators: they are
// static objects, and the controller never constructs those.

#include "settings/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iterator>

#include "settings/core_options.hpp"
#include "settings/values.hpp"

namespace proctor {
namespace {

constexpr std::size_t help_indent = 38;
constexpr std::size_t help_width = 100;

CLI::Option* declare(CLI::App& app, const std::string& name, const Option& option) {
  CLI::Option* declared =
      option.takes == Takes::nothing ? app.add_flag(name) : app.add_option(name);
  // `checked` counts the values, in the same words for every source.
  return declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

std::string wrapped(std::string text) {
  constexpr std::size_t width = help_width - help_indent;
  for (std::size_t start = 0; text.size() - start > width;) {
    const std::size_t space = text.rfind(' ', start + width);
    if (space == std::string::npos || space < start) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text;
}

void describe(CLI::App& app, std::string_view prefix, const std::string& group,
              std::span<const Option* const> members) {
  for (const Option* option : members) {
    if (option->hidden) continue;
    std::string text{option->help};
    if (!option->fallback.empty()) text += fmt::format(" Default: {}.", option->fallback);
    declare(app, fmt::format("--{}{}", prefix, option->name), *option)
        ->description(wrapped(std::move(text)))
        ->option_text(option->takes == Takes::nothing ? " " : value_syntax(*option))
        ->group(group);
  }
}

}  // namespace

Layer read_command_line(std::vector<TypedOption> typed) {
  if (typed.empty()) return {};
  CLI::App app;
  app.set_help_flag();
  Layer layer;
  std::vector<std::string> words;
  for (TypedOption& use : typed) {
    const Option* option = use.option;
    std::vector<std::string>& values = use.values;
    auto setting = std::find_if(layer.settings.begin(), layer.settings.end(),
                                [option](const Setting& each) { return each.option == option; });
    if (setting == layer.settings.end()) {
      setting = layer.settings.insert(
          setting, {.option = option, .origin = fmt::format("--{}", option->name)});
      declare(app, setting->origin, *option);
    }
    if (option->takes == Takes::texts) {
      // Lists can be very long, and CLI11 copies each value several times.
      if (setting->values.empty()) setting->values.swap(values);
      std::move(values.begin(), values.end(), std::back_inserter(setting->values));
    } else {
      words.push_back(setting->origin);
      words.insert(words.end(), values.begin(), values.end());
    }
  }
  std::reverse(words.begin(), words.end());
  app.parse(words);

  for (Setting& setting : layer.settings) {
    if (setting.option->takes == Takes::nothing) {
      setting.values = {"on"};
    } else if (setting.option->takes != Takes::texts) {
      setting.values = app.get_option(setting.origin)->results();
    }
    setting = checked(std::move(setting));
  }
  return layer;
}

std::string help_text(const Invocation& invocation) {
  const bool prefix_only = invocation.framework.prefix_only;
  const std::string_view prefix = prefix_only ? option_prefix : "";
  CLI::App app;
  app.set_help_flag();
  for (const auto& [title, members] : options::groups) {
    describe(app, prefix, std::string{title}, members);
  }
  for (const Extension* extension : invocation.extensions) {
    describe(app, prefix, fmt::format("Extension {}", extension->name), options_of(*extension));
  }
  CLI::Formatter formatter;
  formatter.column_width(help_indent);
  std::string groups = formatter.make_groups(&app, CLI::AppFormatMode::Normal);
  // Some versions of CLI11 put two empty lines between groups.
  for (std::size_t at = 0; (at = groups.find("\n\n\n", at)) != std::string::npos;) {
    groups.erase(at, 1);
  }
  return fmt::format(
      "This program runs its tests with Proctor {}.\n"
      "Usage: {} [OPTION...] [@FILE] [-- ARGUMENT FOR THE TESTS...]\n{}"
      "Most options can be set in testconfig.json too, under \"commandLineOptions\".\n{}",
      PROCTOR_VERSION, invocation.executable.name,
      prefix_only ? "" : "Each option can also be spelt --proctor-NAME.\n", groups);
}

}  // namespace proctor
