#include "settings/environment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "os/environment.hpp"
#include "os/system.hpp"
#include "settings/config_keys.hpp"
#include "settings/core_options.hpp"
#include "settings/values.hpp"

namespace proctor {
namespace {

using Kind = ConfigNode::Kind;

struct Alias {
  const char* variable;
  const Option* option;
  bool is_deprecated;
};
constexpr std::array aliases{
    Alias{"TESTINGPLATFORM_DIAGNOSTIC_OUTPUT_FILEPREFIX", &options::diagnostic_file_prefix, true},
    Alias{"TESTINGPLATFORM_DIAGNOSTIC_FILELOGGER_SYNCHRONOUSWRITE",
          &options::diagnostic_synchronous_write, true},
    Alias{"DOTNET_NOLOGO", &options::no_banner, false}};

void read_variable(const Option& option, const char* name, Layer& layer) {
  const std::string_view value = trimmed(os::variable(name));
  if (value.empty() || find_setting(layer.settings, option) != nullptr) return;
  // As in MTP, of its switches only the log can be turned off by a variable.
  const bool only_turns_on = &option == &options::no_banner || &option == &options::debug ||
                             &option == &options::diagnostic_synchronous_write;
  if (only_turns_on && parse_boolean(value) != true) return;
  layer.settings.push_back(checked({.option = &option,
                                    .values = {std::string{value}},
                                    .source = Source::variable,
                                    .origin = name}));
}

/// Ordered, so that the outcome does not depend on the order of the environment.
using Keys = std::map<std::pair<std::string, std::string>, std::map<std::int64_t, std::string>>;
constexpr std::int64_t no_index = -1;

void add_key(std::string_view section, std::string_view variable, Keys& keys) {
  const std::size_t equals = variable.find('=');
  if (equals == std::string_view::npos) return;
  const std::string_view value = variable.substr(equals + 1);
  std::string key{variable.substr(section.size() + 2, equals - section.size() - 2)};
  if (value.empty() && section != "environmentVariables") return;
  std::int64_t index = no_index;
  if (section == "commandLineOptions") {
    if (const std::size_t at = key.rfind("__"); at != std::string::npos) {
      if (const auto number = parse_integer(std::string_view{key}.substr(at + 2))) {
        index = *number;
        key.resize(at);
      }
    }
    // A shell cannot export a name with a dash in it.
    key = lower_case(key);
    std::replace(key.begin(), key.end(), '_', '-');
  }
  keys[{std::string{section}, key}][index] = value;
}

}  // namespace

Layer read_option_variables(const Catalog& catalog) {
  Layer layer;
  for (const Option* option : catalog.options()) {
    if (!option->variable.empty())
      read_variable(*option, std::string{option->variable}.c_str(), layer);
  }
  for (const auto& [variable, option, is_deprecated] : aliases) {
    read_variable(*option, variable, layer);
    if (is_deprecated && !os::variable(variable).empty()) {
      layer.warnings.push_back(fmt::format("{} is deprecated; use {}", variable, option->variable));
    }
  }
  return layer;
}

Layer read_environment_keys(const Catalog& catalog) {
  Keys keys;
  for (const std::string_view variable : os::environment()) {
    for (const std::string_view section :
         {"commandLineOptions", "environmentVariables", "platformOptions"}) {
      if (starts_with_word(variable, section) &&
          variable.substr(section.size()).starts_with("__")) {
        add_key(section, variable, keys);
      }
    }
  }
  if (keys.empty()) return {};

  ConfigNode root{.kind = Kind::object};
  for (const auto& [name, values] : keys) {
    ConfigNode node{.key = name.second, .kind = Kind::list};
    for (const auto& item : values)
      node.children.push_back({.kind = Kind::text, .text = item.second});
    if (values.size() == 1) {
      node = {.key = name.second, .kind = Kind::text, .text = values.begin()->second};
    }
    root.children.push_back({.key = name.first, .kind = Kind::object, .children = {node}});
  }
  return read_config(std::move(root), {}, catalog).layer;
}

}  // namespace proctor
