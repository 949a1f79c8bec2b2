#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <proctor/process.hpp>
#include <proctor/version.hpp>
#include <string>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

struct HostCommand {
  std::filesystem::path program{};
  std::vector<std::string> arguments{};  ///< `argv`, its first element included.
  std::vector<Property> environment{};   ///< Set on top of the controller's.
  /// The folder that the host shares with its controller. The host finds it by `PROCTOR_HOST`,
  /// which is in `environment`, or by an argument `--proctor-host=DIR`.
  std::filesystem::path directory{};
  int standard_output = 1;
  int standard_error = 2;
};

/// Destroying it ends a host that is still running.
class HostProcess {
 public:
  HostProcess() = default;
  HostProcess(const HostProcess&) = delete;
  HostProcess& operator=(const HostProcess&) = delete;
  virtual ~HostProcess() = default;

  [[nodiscard]] virtual int id() const = 0;
  /// How it ended, or nothing while it runs. Never waits.
  [[nodiscard]] virtual std::optional<ExitStatus> status() = 0;
  virtual void send(int signal) = 0;
};

/// Starts hosts. A run has at most one launcher.
class Launcher {
 public:
  Launcher() = default;
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  virtual ~Launcher() = default;

  [[nodiscard]] virtual std::unique_ptr<HostProcess> launch(const HostCommand& command) = 0;
};

/// What the controller does without a launcher: starts a child that cannot outlive it.
/// Throws `std::system_error` if the program cannot be run.
[[nodiscard]] std::unique_ptr<HostProcess> start_process(const HostCommand& command);

}  // namespace PROCTOR_ABI
}  // namespace proctor
