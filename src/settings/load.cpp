#include "settings/load.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <proctor/usage_error.hpp>

#include "os/system.hpp"
#include "settings/arguments.hpp"
#include "settings/command_line.hpp"
#include "settings/config_files.hpp"
#include "settings/core_options.hpp"
#include "settings/environment.hpp"
#include "settings/merge.hpp"
#include "settings/shard.hpp"
#include "settings/values.hpp"

namespace proctor {
namespace {

using State = Settings::State;

Request inspect(const Invocation& invocation, const std::vector<std::string>& test_arguments) {
  if (invocation.framework.inspect == nullptr) return {};
  std::vector<const char*> arguments{invocation.parsed.begin(), invocation.parsed.end()};
  for (const std::string& argument : test_arguments) arguments.push_back(argument.c_str());
  const Request request = invocation.framework.inspect(arguments.data(), arguments.size());
  if (!request.error.empty()) throw UsageError{std::string{request.error}};
  return request;
}

/// Whether the framework's arguments select tests, beyond what its variables do.
bool has_typed_selection(const Invocation& invocation, const Request& request) {
  return !request.selection.empty() &&
         request.selection != invocation.framework.inspect(nullptr, 0).selection;
}

/// The options that keep tests from running, of which the framework's own listing knows nothing.
constexpr std::array narrowing_options{&options::filter_uid, &options::treenode_filter,
                                       &options::shard, &options::list_tests};

void check_framework_listing(const Arguments& arguments) {
  for (const Option* option : narrowing_options) {
    if (!arguments.has(*option)) continue;
    throw UsageError{fmt::format(
        "--{}: does not apply to the framework's own listing; use --list-tests text in its place",
        option->name)};
  }
}

/// CTest asks for each listed test by name, and takes exit code 0 for a pass even if none ran.
void yield_to_typed_selection(State& state, std::vector<std::string>& warnings) {
  for (const Option* option : narrowing_options) {
    const Setting* setting = find_setting(state.settings, *option);
    if (setting == nullptr || setting->source == Source::command_line) continue;
    warnings.push_back(fmt::format("{}: ignored, because a flag of the framework selects the tests",
                                   setting->origin));
    std::erase_if(state.settings, [option](const Setting& each) { return each.option == option; });
  }
}

Layer read_layers(const Invocation& invocation, const Catalog& catalog, Layer command_line,
                  State& state) {
  ConfigFiles files = read_config_files(invocation.executable, command_line, catalog);
  std::vector<Layer> layers;
  layers.reserve(files.layers.size() + 3);
  layers.push_back(read_option_variables(catalog));
  layers.push_back(std::move(command_line));
  layers.push_back(read_environment_keys(catalog));
  std::move(files.layers.begin(), files.layers.end(), std::back_inserter(layers));
  Layer merged = merge(std::move(layers));
  merged.warnings.insert(merged.warnings.begin(), files.warnings.begin(), files.warnings.end());
  state.config_files = std::move(files.paths);
  return merged;
}

/// If they have a mistake, only the command line counts.
Layer read_layers_leniently(const Invocation& invocation, const Catalog& catalog,
                            Layer command_line, State& state) {
  try {
    return read_layers(invocation, catalog, command_line, state);
  } catch (const UsageError&) {
    return command_line;
  }
}

Dialect choose_dialect(const Invocation& invocation, const State& state, bool option_was_typed) {
  const Setting* chosen = find_setting(state.settings, options::dialect);
  if (chosen != nullptr && chosen->values.front() != "auto") {
    return chosen->values.front() == "platform" ? Dialect::platform : Dialect::framework;
  }
  const bool is_bare_launch = invocation.arguments.empty() && invocation.parsed.empty();
  return option_was_typed || (!state.config_files.empty() && is_bare_launch &&
                              os::variable("TEST_TARGET").empty())
             ? Dialect::platform
             : Dialect::framework;
}

std::filesystem::path choose_results_directory(const State& state, const Layer& merged) {
  if (const Setting* given = find_setting(state.settings, options::results_directory)) {
    return given->values.front();
  }
  if (!merged.result_directory.empty()) return merged.result_directory;
  if (const auto bazel = os::variable("TEST_UNDECLARED_OUTPUTS_DIR"); !bazel.empty()) {
    return absolute_from({}, bazel);
  }
  constexpr std::string_view name = "TestResults";
  if (!merged.working_directory.empty()) return merged.working_directory / name;
  if (const auto dotnet = os::variable("DOTNET_CLI_TEST_COMMAND_WORKING_DIRECTORY");
      !dotnet.empty()) {
    return absolute_from(dotnet, name);
  }
  return std::filesystem::path{state.executable.path}.replace_filename(name);
}

std::string selection_suffix(const State& state, std::string_view framework_selection) {
  const Setting* uids = find_setting(state.settings, options::filter_uid);
  const Setting* tree = find_setting(state.settings, options::treenode_filter);
  if (uids == nullptr && tree == nullptr && framework_selection.empty() && !state.shard) return {};
  const auto hash = [](std::string_view text, std::uint64_t seed) -> std::uint64_t {
    return XXH64(text.data(), text.size(), seed);
  };
  // A sum, because the order of the uids does not change the selection.
  std::uint64_t sum = 0;
  if (uids != nullptr) {
    for (const std::string& uid : uids->values) sum += hash(uid, 1);
  }
  if (tree != nullptr) sum += hash(tree->values.front(), 2);
  if (!framework_selection.empty()) sum += hash(framework_selection, 3);
  if (state.shard) sum += hash(fmt::format("{}/{}", state.shard->index, state.shard->count), 4);
  // With 48 bits, 100,000 launches of one test each collide in one suite of 50,000.
  return fmt::format("{:012x}", hash(state.executable.name, sum) >> 16);
}

void check_watched_process(const State& state) {
  const Setting* watched = find_setting(state.settings, options::exit_on_process_exit);
  if (watched == nullptr) return;
  const std::string& pid = watched->values.front();
  if (!os::is_alive(static_cast<int>(parse_integer(pid).value_or(0)))) {
    throw UsageError{fmt::format("{}: no running process has the id {}", watched->origin, pid)};
  }
}

/// `is_lenient` passes over mistakes in variables and config files.
LoadedSettings load_sorted(const Invocation& invocation, const Catalog& catalog,
                           Arguments arguments, bool option_was_typed, bool is_lenient) {
  const Request request = inspect(invocation, arguments.for_tests);
  const bool wants_help = arguments.has(options::help) || arguments.has(options::version);
  const bool is_described = request.kind == Request::Kind::describe;
  if (is_described && !wants_help) check_framework_listing(arguments);

  auto state = std::make_shared<State>();
  // Help is where a user turns to mend a mistake, so none stands in its way.
  Layer merged = (wants_help || is_lenient ? read_layers_leniently : read_layers)(
      invocation, catalog, read_command_line(std::move(arguments.options)), *state);
  state->settings = std::move(merged.settings);
  state->test_rules = std::move(merged.test_rules);
  state->dialect = choose_dialect(invocation, *state, option_was_typed);
  state->is_selected_by_framework = !request.selection.empty();
  if (state->dialect == Dialect::framework && has_typed_selection(invocation, request)) {
    yield_to_typed_selection(*state, merged.warnings);
  }
  if (!wants_help) state->shard = read_shard(find_setting(state->settings, options::shard));
  state->executable = invocation.executable;
  state->process_id = os::process_id();
  state->start = std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
  state->results_directory = choose_results_directory(*state, merged);
  state->selection_suffix = selection_suffix(*state, request.selection);

  if (!invocation.framework.prefix_only) {
    const bool is_platform = state->dialect == Dialect::platform;
    if (is_platform && !wants_help && arguments.first_unknown) {
      refuse_unknown(*arguments.first_unknown, catalog);
    }
    // Where nothing else is Proctor's, `--` is the program's own too.
    if (arguments.separator && (is_platform || option_was_typed) &&
        !invocation.framework.needs_separator) {
      arguments.for_tests.erase(arguments.for_tests.begin() +
                                static_cast<std::ptrdiff_t>(*arguments.separator));
    }
  }
  // Tools parse the framework's help and listing, some with the error output mixed in.
  if (is_described || wants_help) {
    merged.warnings.clear();
  } else {
    check_watched_process(*state);
  }
  return {.settings = Settings{std::move(state)},
          .test_arguments = std::move(arguments.for_tests),
          .request = request,
          .host_environment = std::move(merged.host_environment),
          .warnings = std::move(merged.warnings)};
}

/// Whether it has a say in which reports a launch writes.
bool bears_on_reports(const Option* option, const Catalog& catalog) {
  static constexpr std::array others{
      &options::results_directory, &options::config_file, &options::profile, &options::dialect,
      &options::configuration,     &options::help,        &options::version, &options::info};
  const auto is_its_report = [&](const Option* each) {
    return names_a_report(*each) && (each == option || each->needs == option->name);
  };
  return std::ranges::any_of(catalog.options(), is_its_report) ||
         std::ranges::count(others, option) > 0 ||
         std::ranges::count(narrowing_options, option) > 0;
}

LoadedSettings load_despite_mistakes(const Invocation& invocation) {
  const Catalog catalog{invocation.extensions};
  Arguments arguments = sort_despite_mistakes(invocation, catalog);
  const bool option_was_typed = arguments.has_option_besides_help();
  std::erase_if(arguments.options,
                [&](auto& typed) { return !bears_on_reports(typed.option, catalog); });
  std::erase_if(arguments.for_tests, [&](const std::string& argument) {
    const char* const text = argument.c_str();
    const auto inspect_one = invocation.framework.inspect;
    return inspect_one != nullptr && !inspect_one(&text, 1).error.empty();
  });
  arguments.first_unknown.reset();
  arguments.separator.reset();
  return load_sorted(invocation, catalog, std::move(arguments), option_was_typed, true);
}

}  // namespace

LoadedSettings load_settings(const Invocation& invocation) {
  const Catalog catalog{invocation.extensions};
  Arguments arguments = sort_arguments(invocation, catalog);
  const bool option_was_typed = arguments.has_option_besides_help();
  return load_sorted(invocation, catalog, std::move(arguments), option_was_typed, false);
}

std::vector<std::filesystem::path> reports_meant_by(const Invocation& invocation) try {
  const LoadedSettings loaded = load_despite_mistakes(invocation);
  const Settings& settings = loaded.settings;
  for (const Option* option :
       {&options::help, &options::version, &options::info, &options::list_tests}) {
    if (settings.has(*option)) return {};
  }
  if (loaded.request.kind == Request::Kind::describe) return {};
  std::vector<std::filesystem::path> reports;
  for (const Extension* extension : invocation.extensions) {
    for (const Option* option : options_of(*extension)) {
      if (!names_a_report(*option)) continue;
      const auto enables = [&](const Setting& each) { return each.option->name == option->needs; };
      if (std::ranges::any_of(settings.state().settings, enables)) {
        reports.push_back(settings.report_path(*option));
      }
    }
  }
  return reports;
} catch (const UsageError&) {
  return {};
}

}  // namespace proctor
