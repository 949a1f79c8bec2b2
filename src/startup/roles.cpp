#include "startup/roles.hpp"

#include <cstdio>
#include <cstdlib>
#include <proctor/usage_error.hpp>
#include <proctor/version.hpp>
#include <thread>

#include "controller/in_process.hpp"
#include "controller/limits.hpp"
#include "os/channel.hpp"
#include "os/exit.hpp"
#include "os/signals.hpp"
#include "os/system.hpp"
#include "schedule/supervisor.hpp"
#include "settings/core_options.hpp"
#include "startup/stale_reports.hpp"
#include "terminal/reporters.hpp"

namespace proctor {
namespace {

using HostState = std::unique_ptr<Host::State>;

// Hosts never destroy what the controller made, and a leak checker must still find a way to it.
constinit Controller* volatile live_controller = nullptr;
constinit InProcessRun* volatile live_in_process_run = nullptr;

HostState connected_host(Orders orders, HostLink link) {
  auto host = std::make_unique<Host::State>(std::move(orders));
  host->connect(std::move(link));
  return host;
}

HostState unsupervised_host(std::vector<std::string> arguments) {
  return std::make_unique<Host::State>(
      Orders{.arguments = std::move(arguments), .shows_framework_console = true});
}

/// The directory of the controller that executed this process, if one did.
std::filesystem::path take_host_directory(std::span<const char* const> arguments) {
  constexpr std::string_view option = "--proctor-host=";
  std::filesystem::path directory = os::variable(host_variable);
  if (!directory.empty()) os::unset_variable(host_variable);
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(option)) directory = argument.substr(option.size());
  }
  return directory;
}

HostState executed_host(const std::filesystem::path& directory) {
  Orders orders = read_orders(directory);
  const auto journal = std::filesystem::absolute(directory / journal::file_name);
  return connected_host(std::move(orders), {os::open_to_update(journal), journal});
}

Executable own_executable(const Framework& framework) {
  Executable executable{.path = os::executable_path(),
                        .framework = std::string{framework.name},
                        .compiler = std::string{framework.compiler},
                        .architecture = std::string{os::architecture()}};
  const bool has_suffix = executable.path.extension() == ".exe";
  executable.name = (has_suffix ? executable.path.stem() : executable.path.filename()).string();
  return executable;
}

/// Ends a process that has run no test. Static objects are destroyed only if it owns them.
[[noreturn]] void leave(int exit_code, bool owns_static_objects) {
  std::fflush(nullptr);
  if (!owns_static_objects) std::_Exit(exit_code);
  static int final_code = 0;
  final_code = exit_code;
  // Leaks are the hosts' to report.
  os::at_last_moment([](int /*exit_code*/) {
    std::fflush(nullptr);
    std::_Exit(final_code);
  });
  std::exit(exit_code);
}

void wait_for_debugger(Console& console) {
  os::allow_debugger();
  console.print_error("Waiting for a debugger to attach to process " +
                      std::to_string(os::process_id()) + "\n");
  while (!os::own_status().traced) std::this_thread::sleep_for(std::chrono::milliseconds{50});
}

Placement choose_placement(const LoadedSettings& loaded, const os::OwnStatus& status) {
  if (status.traced || loaded.request.kind == Request::Kind::run_in_one_process) {
    return Placement::under_debugger;
  }
  const bool stays = loaded.settings.boolean(options::in_process) || os::runs_under_valgrind();
  return stays ? Placement::in_process : Placement::hosts;
}

void apply_environment(const LoadedSettings& loaded) {
  for (const auto& [name, value] : loaded.host_environment) os::set_variable(name, value);
}

HostState run_tests(const Start& start, const Invocation& invocation, LoadedSettings loaded,
                    Console console) {
  os::fill_standard_descriptors();
  if (loaded.settings.boolean(options::debug)) wait_for_debugger(console);
  const os::OwnStatus status = os::own_status();
  const Placement placement = choose_placement(loaded, status);
  if (placement == Placement::hosts) {
    os::catch_signals(loaded.settings.dialect() == Dialect::platform, limits::shutdown(),
                      static_cast<int>(ExitCode::cancelled));
  } else {
    apply_environment(loaded);
    console = Console{os::duplicate_high(1).release(), os::duplicate_high(2).release()};
  }
  auto* const controller =
      new Controller{invocation, start.argv[0], std::move(loaded), placement, console};
  live_controller = controller;

  if (placement != Placement::hosts) {
    auto* const run = new InProcessRun{*controller};
    live_in_process_run = run;
    return connected_host(run->orders(), run->link());
  }
  Supervisor supervisor{*controller};
  // A copy would have none of the other threads, and their locks in whatever state.
  // ThreadSanitizer starts a thread in each copy, of which every death test would warn.
  const bool may_fork =
      status.threads == 1 && !(start.is_before_static_initialisers && os::has_thread_sanitizer());
  if (auto forked = supervisor.supervise(may_fork)) {
    return connected_host(std::move(forked->orders), std::move(forked->link));
  }
  const Conclusion conclusion = controller->finish();
  if (conclusion.signal != 0) os::die_by(conclusion.signal);
  leave(conclusion.verdict.exit_status,
        !start.is_before_static_initialisers && !supervisor.has_forked());
}

HostState follow_settings(const Start& start, const Invocation& invocation, Console& console) {
  LoadedSettings loaded = load_settings(invocation);
  const Settings& settings = loaded.settings;
  const bool wants_help = settings.has(options::help);
  if (!wants_help && (settings.has(options::version) || settings.has(options::info))) {
    std::fflush(stdout);
    console.print(settings.has(options::info) ? info_text(invocation, loaded)
                                              : "Proctor " PROCTOR_VERSION "\n");
    leave(EXIT_SUCCESS, !start.is_before_static_initialisers);
  }
  if (wants_help || loaded.request.kind == Request::Kind::describe) {
    apply_environment(loaded);
    HostState host = unsupervised_host(std::move(loaded.test_arguments));
    if (wants_help) host->closing_text = "\n" + help_text(invocation);
    return host;
  }
  return run_tests(start, invocation, std::move(loaded), console);
}

HostState choose_role(const Start& start, Console& console) {
  const auto arguments = start.argv.subspan(1);
  const auto given = start.parsed.empty() ? arguments : start.parsed;
  if (start.framework.inspect != nullptr &&
      start.framework.inspect(given.data(), given.size()).kind == Request::Kind::internal) {
    return unsupervised_host({arguments.begin(), arguments.end()});
  }
  if (const auto directory = take_host_directory(arguments); !directory.empty()) {
    return executed_host(directory);
  }

  const Executable executable = own_executable(start.framework);
  const Invocation invocation{executable, start.framework, start.extensions, arguments,
                              start.parsed};
  try {
    return follow_settings(start, invocation, console);
  } catch (const UsageError& error) {
    throw UsageError{error.what() + set_stale_reports_aside(invocation)};
  }
}

}  // namespace

std::unique_ptr<Host::State> take_role(const Start& start) noexcept {
  Console console{1, 2};
  ExitCode code = ExitCode::failure;
  try {
    return choose_role(start, console);
  } catch (const UsageError& error) {
    print_fatal_error(console, error.what());
    code = ExitCode::invalid_usage;
  } catch (const std::exception& error) {
    print_fatal_error(console, error.what());
  }
  leave(static_cast<int>(code), !start.is_before_static_initialisers);
}

}  // namespace proctor
