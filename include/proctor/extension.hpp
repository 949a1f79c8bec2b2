#pragma once

#include <cstddef>
#include <filesystem>
#include <iterator>
#include <memory>
#include <proctor/builder.hpp>
#include <proctor/driver.hpp>
#include <proctor/launcher.hpp>
#include <proctor/observer.hpp>
#include <proctor/options.hpp>
#include <proctor/policy.hpp>
#include <proctor/settings.hpp>
#include <proctor/version.hpp>
#include <string_view>

namespace proctor {
inline namespace PROCTOR_ABI {

/// Where an extension plugs into a run.
class Setup {
 public:
  Setup() = default;
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  virtual ~Setup() = default;

  virtual void observe(std::unique_ptr<Observer> observer) = 0;
  virtual void report(std::filesystem::path path, std::unique_ptr<Report> report) = 0;
  virtual void judge(std::unique_ptr<Policy> policy) = 0;
  virtual void launch(std::unique_ptr<Launcher> launcher) = 0;
  virtual void drive(std::unique_ptr<Driver> driver) = 0;
};

/// A link in the list of self-registered extensions.
struct Registration {
  const Extension* extension = nullptr;
  Registration* next = nullptr;
};
void register_extension(Registration& registration) noexcept;

}  // namespace PROCTOR_ABI

struct Extension {
  std::string_view name{};
  std::string_view version{};
  std::string_view description{};
  /// Called in the controller once the settings are known. Plugs in whatever they enable.
  void (*attach)(Setup& setup, const Settings& settings) = nullptr;
  const Option* const* options = nullptr;
  std::size_t option_count = 0;
  /// Clear this if the extension uses no object that is constructed before `main`. The controller
  /// can then split off ahead of the static initialisers, and supervise them too.
  bool needs_static_objects = true;
};

}  // namespace proctor

/// Makes the constant `object`, an `Extension`, register itself. The build names the function to
/// the linker (`-u proctor_extension_NAME`), which keeps this file in a static link.
#define PROCTOR_EXTENSION(name, object)                              \
  [[gnu::constructor(101)]] static void proctor_register_##name() {  \
    static ::proctor::Registration registration{&(object), nullptr}; \
    ::proctor::register_extension(registration);                     \
  }                                                                  \
  PROCTOR_DECLARE_EXTENSION(name) { return &(object); }              \
  PROCTOR_DECLARE_EXTENSION(name)
