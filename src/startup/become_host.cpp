#include <algorithm>
#include <proctor/extension.hpp>
#include <proctor/framework.hpp>
#include <string>
#include <vector>

#include "os/system.hpp"
#include "startup/builder_state.hpp"
#include "startup/roles.hpp"

namespace proctor {
namespace {

/// This process as a host. Made once and never destroyed.
struct OwnHost {
  explicit OwnHost(std::unique_ptr<Host::State> host_state) : state{std::move(host_state)} {}

  std::unique_ptr<Host::State> state;
  Host host{*state};
  std::string program;
  std::vector<char*> argv;
};
constinit OwnHost* own_host = nullptr;

void start_once(const Builder& builder, const Framework& framework, int argc, char** argv,
                const char* const* parsed, bool is_early) {
  if (own_host != nullptr) return;
  static constexpr const char* nameless = "";
  std::size_t parsed_count = 0;
  while (parsed != nullptr && parsed[parsed_count] != nullptr) ++parsed_count;
  const Start start{
      .extensions = builder.state().extensions,
      .framework = framework,
      .argv = argc > 0 ? std::span<const char* const>{argv, argv + argc} : std::span{&nameless, 1},
      .parsed = {parsed, parsed_count},
      .is_before_static_initialisers = is_early};
  own_host = new OwnHost{take_role(start)};
}

/// Replaces `argc` and `argv`, the first time only: after that they are the program's to change.
void hand_over_arguments(OwnHost& own, int& argc, char**& argv) {
  if (!own.argv.empty()) return;
  own.program = argc > 0 ? argv[0] : "";
  // A death test executes `argv[0]` without searching PATH, and takes the failure for a death.
  if (own.program.find('/') == std::string::npos) own.program = os::executable_path();
  own.argv.push_back(own.program.data());
  for (std::string& argument : own.state->orders.arguments) own.argv.push_back(argument.data());
  argc = static_cast<int>(own.argv.size());
  own.argv.push_back(nullptr);
  argv = own.argv.data();
}

}  // namespace

Host& become_host(const Builder& builder, const Framework& framework, int& argc, char**& argv,
                  const char* const* parsed) noexcept {
  start_once(builder, framework, argc, argv, parsed, false);
  hand_over_arguments(*own_host, argc, argv);
  return own_host->host;
}

void become_host_early(const Framework& framework, int argc, char** argv) noexcept {
  // A test may start its own executable as a helper that never gets past a static initialiser.
  if (!os::runtime_is_ready_early() || os::parent_is_same_program()) return;
  Builder builder;
  add_self_registered_extensions(builder);
  if (std::ranges::none_of(builder.state().extensions, &Extension::needs_static_objects)) {
    start_once(builder, framework, argc, argv, nullptr, true);
  }
}

}  // namespace proctor
