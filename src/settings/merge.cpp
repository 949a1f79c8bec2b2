#include "settings/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/usage_error.hpp>
#include <set>
#include <utility>

#include "settings/core_options.hpp"
#include "settings/spelling.hpp"

namespace proctor {
namespace {

bool is_on(const Setting& setting) { return !setting.values.empty(); }

bool is_listed(std::string_view list, const Setting& setting) {
  const auto names = split(list, "|");
  return std::find(names.begin(), names.end(), setting.option->name) != names.end();
}

/// `--ansi` beats `--no-ansi` only if it is at least as near.
bool negates(const Setting& nearer, const Setting& farther) {
  return nearer.distance < farther.distance &&
         ((nearer.option == &options::no_ansi && farther.option == &options::ansi) ||
          (nearer.option == &options::no_progress && farther.option == &options::progress));
}

void settle_conflicts(std::vector<Setting>& settings) {
  for (auto nearer = settings.begin(); nearer != settings.end(); ++nearer) {
    for (auto farther = nearer + 1; farther != settings.end() && is_on(*nearer); ++farther) {
      const bool conflict = is_listed(nearer->option->conflicts, *farther) ||
                            is_listed(farther->option->conflicts, *nearer);
      if (!is_on(*farther) || (!conflict && !negates(*nearer, *farther))) continue;
      if (nearer->distance == farther->distance) {
        throw UsageError{
            fmt::format("{}: cannot be combined with --{}", farther->origin, nearer->option->name)};
      }
      farther->values.clear();
      farther->distance = nearer->distance;  // The layer that turned it off.
    }
  }
}

/// Turns `setting` off if what it needs is off. Returns whether it did.
bool settle_needs(Setting& setting, const std::vector<Setting>& settings) {
  const std::string_view needs = setting.option->needs;
  if (needs.empty() || !is_on(setting)) return false;
  // A variable is set for many launches, and takes effect in those that enable its feature.
  bool is_excused = setting.source == Source::variable;
  for (const Setting& other : settings) {
    if (!is_listed(needs, other)) continue;
    if (is_on(other)) return false;
    is_excused = is_excused || other.distance <= setting.distance;
  }
  if (!is_excused) {
    throw UsageError{
        fmt::format("{}: needs --{}", setting.origin, fmt::join(split(needs, "|"), " or --"))};
  }
  setting.values.clear();
  return true;
}

}  // namespace

Layer merge(std::vector<Layer> layers) {
  Layer merged;
  std::set<std::string> variables;
  for (std::size_t distance = 0; distance < layers.size(); ++distance) {
    Layer& layer = layers[distance];
    for (Setting& setting : layer.settings) {
      if (find_setting(merged.settings, *setting.option) != nullptr) continue;
      setting.distance = distance;
      merged.settings.push_back(std::move(setting));
    }
    for (Property& variable : layer.host_environment) {
      if (variables.insert(variable.key).second)
        merged.host_environment.push_back(std::move(variable));
    }
    merged.test_rules.insert(merged.test_rules.begin(), layer.test_rules.begin(),
                             layer.test_rules.end());
    if (merged.result_directory.empty()) merged.result_directory = layer.result_directory;
    if (merged.working_directory.empty()) merged.working_directory = layer.working_directory;
    merged.warnings.insert(merged.warnings.end(), layer.warnings.begin(), layer.warnings.end());
  }

  settle_conflicts(merged.settings);
  for (bool changed = true; std::exchange(changed, false);) {
    for (Setting& setting : merged.settings) changed |= settle_needs(setting, merged.settings);
  }
  std::erase_if(merged.settings, [](const Setting& setting) { return !is_on(setting); });
  return merged;
}

}  // namespace proctor
