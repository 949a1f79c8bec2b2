#pragma once

#include <vector>

#include "os/dump/memory.hpp"

namespace proctor::os {

/// The mappings of the executable and its libraries.
[[nodiscard]] std::vector<const MappedRange*> module_mappings(const Memory& memory);

/// The writable segments of each module, with the zero-initialised part that no file backs.
[[nodiscard]] std::vector<Range> global_variables(const Memory& memory);

/// The memory in which a debugger finds out what is loaded where.
[[nodiscard]] std::vector<Range> loader_data(const Memory& memory);

}  // namespace proctor::os
