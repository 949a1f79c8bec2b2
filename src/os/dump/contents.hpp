#pragma once

#include <proctor/process.hpp>
#include <span>
#include <vector>

#include "os/dump/snapshot.hpp"
#include "os/dump/unwinder.hpp"

namespace proctor::os {

/// A part of one mapping that a dump describes.
struct Segment {
  Range range{};
  const MappedRange* mapping = nullptr;
  bool stored = true;  ///< If not, it is known to be all zeros.
};

/// What a dump of `type` holds, in the order of addresses. `backtraces` may be empty.
[[nodiscard]] std::vector<Segment> choose_contents(const Snapshot& snapshot, DumpType type,
                                                   std::span<const Backtrace> backtraces);

}  // namespace proctor::os
