#pragma once

#include <cstdint>
#include <proctor/settings.hpp>

#include "terminal/result_text.hpp"

namespace proctor {

enum class ProgressKind : std::uint8_t { none, heartbeat, in_place };

/// How the platform dialect's console looks.
struct Style {
  bool has_banner = true;
  bool has_colour = false;
  ProgressKind progress = ProgressKind::heartbeat;
  Detail detail{};
};

/// Decides from the options, the environment and what `fd` is.
[[nodiscard]] Style choose_style(const Settings& settings, int fd);

}  // namespace proctor
