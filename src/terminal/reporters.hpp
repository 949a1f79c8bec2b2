#pragma once

#include <memory>
#include <proctor/framework.hpp>
#include <proctor/observer.hpp>
#include <proctor/settings.hpp>
#include <string>

#include "terminal/console.hpp"

namespace proctor {

/// The platform dialect's console: failures, progress and a summary.
/// `shares_console` is for a run whose tests write straight to the console, so that nothing may
/// be drawn in place.
[[nodiscard]] std::unique_ptr<Observer> make_platform_reporter(Console& console,
                                                               const Settings& settings,

                                                               bool shares_console);

/// Adds to the framework's own console, on standard error, only what the framework cannot say:
/// a dead host, a cancellation, warnings and errors. Draws that console for hosts that have none.
[[nodiscard]] std::unique_ptr<Observer> make_framework_reporter(Console& console,
                                                                Request::Look look);

/// The output of `--list-tests`.
[[nodiscard]] std::unique_ptr<Observer> make_list_reporter(Console& console,
                                                           const Settings& settings);

/// The log of `--diagnostic`. `settings_text` is what `--info` prints.
[[nodiscard]] std::unique_ptr<Observer> make_diagnostic_log(const Settings& settings,
                                                            std::string settings_text);

/// Prints an error that ends the program before it has a run.
void print_fatal_error(Console& console, std::string_view message);

}  // namespace proctor
