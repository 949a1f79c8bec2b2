#pragma once

#include "support/command.hpp"

namespace consumers {

/// Runs `command`, and throws what it printed unless it exits with 0.
support::Finished must_succeed(const support::Command& command,
                               const support::Arguments& arguments);

/// Installs this build in `prefix`.
void install_proctor(const std::filesystem::path& prefix);

/// The folder project/, built in a scratch directory against an installed Proctor.
class Consumer {
 public:
  /// `part` names a file in project/.
  explicit Consumer(const std::string& part, support::Arguments definitions = {});

  [[nodiscard]] std::filesystem::path build() const { return scratch_ / "build"; }
  [[nodiscard]] support::Command program(const std::string& name) const {
    return support::Command{build() / name};
  }

 private:
  support::Scratch scratch_;
};

}  // namespace consumers
