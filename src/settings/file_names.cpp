#include <fmt/chrono.h>
#include <fmt/format.h>

#include <proctor/settings.hpp>

#include "settings/core_options.hpp"
#include "settings/spelling.hpp"
#include "settings/state.hpp"

namespace proctor {
namespace {

bool is_device_name(std::string_view name) {
  const std::string stem = lower_case(name.substr(0, name.find('.')));
  if (stem == "con" || stem == "prn" || stem == "aux" || stem == "nul" || stem == "clock$") {
    return true;
  }
  return stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) &&
         stem[3] >= '1' && stem[3] <= '9';
}

std::string time_in_name(TimePoint time) {
  const auto second = std::chrono::floor<std::chrono::seconds>(time);
  return fmt::format("{:%Y-%m-%d_%H-%M-%S}.{:07}", fmt::gmtime(second.time_since_epoch().count()),
                     std::chrono::nanoseconds{time - second}.count() / 100);
}

std::optional<std::string> placeholder(std::string_view name, const Settings::State& state,
                                       int pid) {
  const Executable& executable = state.executable;
  if (name == "{asm}" || name == "{pname}") return executable.name;
  if (name == "{tfm}") return executable.compiler.empty() ? "unknown" : executable.compiler;
  if (name == "{arch}") return executable.architecture;
  if (name == "{pid}") return std::to_string(pid);
  if (name == "{time}") return time_in_name(state.start);
  return std::nullopt;
}

std::string expand(std::string_view pattern, const Settings::State& state, int pid) {
  constexpr std::size_t longest_placeholder = 7;
  std::string expanded;
  while (!pattern.empty()) {
    const std::string_view ahead = pattern.substr(0, longest_placeholder);
    const std::string_view name = ahead.substr(0, ahead.find('}') + 1);
    const auto value = placeholder(name, state, pid);
    expanded += value ? std::string_view{*value} : pattern.substr(0, 1);
    pattern.remove_prefix(value ? name.size() : 1);
  }
  return expanded;
}

bool is_unique_to_a_launch(std::string_view pattern) {
  return pattern.find("{pid}") != std::string_view::npos ||
         pattern.find("{time}") != std::string_view::npos;
}

}  // namespace

inline namespace PROCTOR_ABI {

std::string safe_file_name(std::string_view name) {
  constexpr std::string_view refused = R"("<>|:*?\/@()^)";
  std::string safe{name};
  for (char& letter : safe) {
    if (static_cast<unsigned char>(letter) <= ' ' || letter == '\x7f' ||
        refused.find(letter) != std::string_view::npos) {
      letter = '_';
    }
  }
  const bool names_a_folder = safe.empty() || safe == "." || safe == "..";
  return names_a_folder || is_device_name(safe) ? "_" + safe : safe;
}

std::filesystem::path Settings::result_path(std::string_view pattern, int pid) const {
  const std::filesystem::path name = expand(pattern, *state_, pid);
  return state_->results_directory / name.parent_path() / safe_file_name(name.filename().string());
}

std::filesystem::path Settings::report_path(const Option& file_name) const {
  std::string pattern{text(file_name)};
  const Setting* given = find_setting(state_->settings, file_name);
  const bool is_shared_by_launches =
      given != nullptr && given->source != Source::command_line &&
      (dialect() == Dialect::framework || state_->is_selected_by_framework) &&
      !is_unique_to_a_launch(pattern);
  std::string addition;
  if (given == nullptr && has(options::configuration)) {
    addition += "_" + safe_file_name(text(options::configuration));
  }
  if ((given == nullptr || is_shared_by_launches) && !state_->selection_suffix.empty()) {
    addition += "_" + state_->selection_suffix;
  }
  const std::size_t ending = file_name.ending.empty()
                                 ? std::filesystem::path{pattern}.extension().string().size()
                                 : file_name.ending.size();
  pattern.insert(pattern.size() - std::min(ending, pattern.size()), addition);
  return result_path(pattern, state_->process_id);
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
