#pragma once

#include <memory>

#include "os/dump/libdw.hpp"
#include "os/dump/memory.hpp"

namespace proctor::os {

/// libdw's view of the executable and the libraries of a process.
using Modules = std::unique_ptr<Dwfl, void (*)(Dwfl*)>;

/// Debug information is looked for on this machine only, whatever `DEBUGINFOD_URLS` says.
[[nodiscard]] Modules list_modules(const Memory& memory);

}  // namespace proctor::os
