#pragma once

#include <string>
#include <string_view>

#include "os/dump/environment.hpp"
#include "os/dump/snapshot.hpp"

namespace proctor::os {

template <class Record>
[[nodiscard]] std::string_view bytes_of(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

/// The first note of a Mini or Triage dump, by which any copy of it is known.
[[nodiscard]] std::string stacks_only_note();

/// The notes of an ELF core, as Linux writes them: the process, its threads, the signal and the
/// files that are loaded.
[[nodiscard]] std::string core_notes(const Snapshot& snapshot, const EnvironmentEraser& eraser);

}  // namespace proctor::os
