#pragma once

#include <string>
#include <string_view>

#include "os/dump/libdw.hpp"

namespace proctor::os {

/// Demangled, without a version or the suffix of a compiler's clone.
[[nodiscard]] std::string readable_symbol(std::string_view symbol);

/// The demangled linkage name of a function. Empty if the compiler recorded none, as for C and,
/// in GCC, for what is private to a file.
[[nodiscard]] std::string linkage_name(Dwarf_Die function);

/// The name of a function after those of its namespaces and classes, without parameters.
[[nodiscard]] std::string qualified_name(Dwarf_Die function);

}  // namespace proctor::os
