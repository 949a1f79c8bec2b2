#pragma once

#include "support/command.hpp"
#include "support/trx.hpp"

namespace consumers {

/// Runs `command`, and throws what it printed unless it exits with 0.
support::Finished must_succeed(const support::Command& command,
                               const support::Arguments& arguments);

// Each puts this build in `prefix`.
using Installer = void (*)(const std::filesystem::path& prefix);
void install_proctor(const std::filesystem::path& prefix);
void unpack_archive(const std::filesystem::path& prefix);
void unpack_deb(const std::filesystem::path& prefix);

[[nodiscard]] std::filesystem::path project_directory();

/// All that Ninja would run to make `target` from nothing.
[[nodiscard]] std::string commands_of(const std::filesystem::path& build, const char* target);
[[nodiscard]] std::size_t count_of(std::string_view part, std::string_view text);

/// For project/mytests.cpp. Uses two bundled extensions, the adapter, and an exception in Proctor.
support::Trx expect_whole_product(const support::Command& mytests);

/// The folder project/, built in a scratch directory against an installed Proctor.
class Consumer {
 public:
  /// `part` names a file in project/.
  explicit Consumer(const std::string& part, support::Arguments definitions = {},
                    Installer install = install_proctor);

  [[nodiscard]] std::filesystem::path prefix() const { return scratch_ / "prefix"; }
  [[nodiscard]] std::filesystem::path build() const { return scratch_ / "build"; }
  [[nodiscard]] support::Command program(const std::string& name) const {
    return support::Command{build() / name};
  }

 private:
  support::Scratch scratch_;
};

}  // namespace consumers
