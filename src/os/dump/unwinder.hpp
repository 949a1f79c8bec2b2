#pragma once

#include <cstddef>
#include <vector>

#include "os/dump/libdw.hpp"
#include "os/dump/snapshot.hpp"

namespace proctor::os {

struct Call {
  Address address = 0;
  bool is_return_address = false;

  /// An address within the instruction that was running.
  [[nodiscard]] Address instruction() const { return is_return_address ? address - 1 : address; }
};

/// The calls of a thread, innermost first. Of a very deep stack, only its two ends.
struct Backtrace {
  std::vector<Call> inner{};
  std::size_t skipped = 0;
  std::vector<Call> outer{};
  bool abandoned = false;  ///< It was too deep to follow to its end.
  /// The words of memory that a debugger has to read to find `inner` again.
  std::vector<Address> links{};
};

/// One for each of `snapshot.threads`. `modules` can be unwound only once.
[[nodiscard]] std::vector<Backtrace> unwind(const Snapshot& snapshot, Dwfl* modules);

}  // namespace proctor::os
