#include "terminal/style.hpp"

#include <optional>

#include "os/system.hpp"
#include "os/terminal.hpp"
#include "settings/core_options.hpp"
#include "terminal/surroundings.hpp"

namespace proctor {
namespace {

/// Nothing for `auto`. The option beats its `--no-` form, even as `auto`.
std::optional<bool> choice_of(const Settings& settings, const Option& option, const Option& no) {
  if (!settings.has(option)) return settings.boolean(no) ? std::optional{false} : std::nullopt;
  if (settings.text(option) == "auto") return std::nullopt;
  return settings.boolean(option);
}

ShowOutput show_output(const Settings& settings, const Option& option, bool is_agent) {
  if (is_agent && !settings.has(option)) return ShowOutput::failed;
  const std::string_view choice = settings.text(option);
  if (choice == "All") return ShowOutput::all;
  return choice == "Failed" ? ShowOutput::failed : ShowOutput::none;
}

}  // namespace

Style choose_style(const Settings& settings, int fd) {
  const bool is_agent = surroundings::is_coding_agent();
  Style style{.has_banner = !settings.boolean(options::no_banner) && !is_agent &&
                            !surroundings::wants_no_logo(),
              .detail = {.shows_passed = settings.text(options::output) == "Detailed",
                         .standard_output = show_output(settings, options::show_stdout, is_agent),
                         .standard_error = show_output(settings, options::show_stderr, is_agent)}};

  const std::optional<bool> ansi = choice_of(settings, options::ansi, options::no_ansi);
  const bool may_detect = !ansi && os::variable("NO_COLOR").empty() && !is_agent;
  if (may_detect && surroundings::is_ci()) {
    style.has_colour = true;
  } else if (ansi.value_or(may_detect && os::is_ansi_terminal(fd))) {
    style.has_colour = true;
    style.progress = ProgressKind::in_place;
  }
  if (!choice_of(settings, options::progress, options::no_progress).value_or(true)) {
    style.progress = ProgressKind::none;
  }
  return style;
}

}  // namespace proctor
