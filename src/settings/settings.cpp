#include <proctor/settings.hpp>

#include "settings/load.hpp"
#include "settings/state.hpp"
#include "settings/values.hpp"

namespace proctor {

const Setting* find_setting(const std::vector<Setting>& settings, const Option& option) {
  for (const Setting& setting : settings) {
    if (setting.option->name == option.name) return &setting;
  }
  return nullptr;
}

bool was_typed(const Settings& settings, const Option& option) {
  const Setting* setting = find_setting(settings.state().settings, option);
  return setting != nullptr && setting->source == Source::command_line;
}

bool Settings::has(const Option& option) const {
  return find_setting(state_->settings, option) != nullptr;
}

bool Settings::boolean(const Option& option) const {
  return parse_boolean(text(option)).value_or(false);
}

std::string_view Settings::text(const Option& option) const {
  const Setting* setting = find_setting(state_->settings, option);
  return setting == nullptr ? option.fallback : std::string_view{setting->values.front()};
}

const std::vector<std::string>& Settings::texts(const Option& option) const {
  // Never destroyed: a run may be finished after the static destructors.
  static const auto* const none = new std::vector<std::string>;
  const Setting* setting = find_setting(state_->settings, option);
  return setting == nullptr ? *none : setting->values;
}

std::optional<std::int64_t> Settings::integer(const Option& option) const {
  return parse_integer(text(option));
}

std::optional<double> Settings::number(const Option& option) const {
  return parse_number(text(option));
}

std::optional<std::chrono::milliseconds> Settings::duration(const Option& option) const {
  if (const auto number = integer(option)) return std::chrono::milliseconds{*number};
  return parse_duration(text(option));
}

Dialect Settings::dialect() const { return state_->dialect; }

const std::filesystem::path& Settings::results_directory() const {
  return state_->results_directory;
}

}  // namespace proctor
