#pragma once

#include <memory>
#include <proctor/framework.hpp>
#include <span>

#include "host/host_state.hpp"

namespace proctor {

/// How the program was started, before anything is made of it.
struct Start {
  std::span<const Extension* const> extensions;
  const Framework& framework;
  std::span<const char* const> argv;
  std::span<const char* const> parsed;
  bool is_before_static_initialisers = false;
};

/// Decides what this process is. Returns only in a process that goes on to call the framework.
[[nodiscard]] std::unique_ptr<Host::State> take_role(const Start& start) noexcept;

}  // namespace proctor
