#pragma once

#include <filesystem>
#include <proctor/extension.hpp>
#include <proctor/framework.hpp>
#include <proctor/result.hpp>
#include <proctor/settings.hpp>
#include <span>
#include <string>
#include <vector>

namespace proctor {

/// How the program was started.
struct Invocation {
  const Executable& executable;
  const Framework& framework;
  std::span<const Extension* const> extensions;
  std::span<const char* const> arguments;  ///< After the program's name.
  /// What the framework was given, if `main` initialised it first; else empty. These count as
  /// typed, and `Framework::inspect` reads them along with the arguments left for the tests.
  std::span<const char* const> parsed;
};

struct LoadedSettings {
  Settings settings;
  /// For hosts: everything but Proctor's options, in order, without the program's name.
  std::vector<std::string> test_arguments;
  Request request;
  std::vector<Property> host_environment;  ///< From `environmentVariables`.
  std::vector<std::string> warnings;       ///< Such as a config file that was skipped.
};

/// Reads the command line, the environment and the config files. Throws `UsageError`.
/// For `Request::Kind::internal`, the caller never gets here.
[[nodiscard]] LoadedSettings load_settings(const Invocation& invocation);

/// The reports that an invocation with a mistake asks for. Empty if that cannot be told.
[[nodiscard]] std::vector<std::filesystem::path> reports_meant_by(const Invocation& invocation);

/// Whether the option was typed, rather than taken from a file or the environment.
[[nodiscard]] bool was_typed(const Settings& settings, const Option& option);

/// The text of `--help`.
[[nodiscard]] std::string help_text(const Invocation& invocation);
/// The text of `--info`.
[[nodiscard]] std::string info_text(const Invocation& invocation, const LoadedSettings& loaded);

}  // namespace proctor
