#include "cli/merge/extensions.hpp"

#include <algorithm>

#include "os/system.hpp"
#include "settings/command_line.hpp"
#include "settings/merge.hpp"
#include "startup/builder_state.hpp"

namespace proctor::cli {
namespace {

std::vector<const Extension*> extensions_for_merge() {
  Builder builder;
  add_self_registered_extensions(builder);
  auto extensions = builder.state().extensions;
  std::erase_if(extensions, [](const Extension* extension) {
    return std::ranges::none_of(options_of(*extension), &Option::also_for_merge);
  });
  return extensions;
}

}  // namespace

std::vector<const Option*> merge_options() {
  std::vector<const Option*> options;
  for (const Extension* extension : extensions_for_merge()) {
    std::ranges::copy_if(options_of(*extension), std::back_inserter(options),
                         &Option::also_for_merge);
  }
  return options;
}

Settings merge_settings(std::vector<TypedOption> typed, const Paths& outputs) {
  auto state = std::make_shared<Settings::State>();
  state->settings = merge({read_command_line(std::move(typed))}).settings;
  state->dialect = Dialect::platform;
  state->results_directory = outputs.empty()
                                 ? std::filesystem::current_path()
                                 : absolute(outputs.front()).lexically_normal().parent_path();
  state->executable = {
      .name = "merged", .compiler = "all", .architecture = std::string{os::architecture()}};
  state->process_id = os::process_id();
  state->start = current_time();
  return Settings{std::move(state)};
}

Attached::Attached(const Settings& settings) {
  for (const Extension* extension : extensions_for_merge()) extension->attach(*this, settings);
}

void Attached::join(RunState& run) const {
  for (const auto& policy : policies_) run.judge_with(*policy);
  for (const auto& observer : observers_) run.observe(*observer);
}

void Attached::observe(std::unique_ptr<Observer> observer) {
  observers_.push_back(std::move(observer));
}

void Attached::judge(std::unique_ptr<Policy> policy) { policies_.push_back(std::move(policy)); }

}  // namespace proctor::cli
