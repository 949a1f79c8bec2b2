#pragma once

#include <filesystem>
#include <span>

#include "os/dump/contents.hpp"
#include "os/dump/snapshot.hpp"

namespace proctor::os {

/// Writes an ELF core that only its owner can read, with holes for zeros and the environment
/// blanked. On failure it throws and leaves no file: `std::length_error` past `most_bytes`.
void write_core_file(const Snapshot& snapshot, DumpType type, std::span<const Segment> segments,
                     const std::filesystem::path& path, std::uint64_t most_bytes);

}  // namespace proctor::os
