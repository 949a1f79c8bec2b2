#pragma once

#include <filesystem>

#include "os/file.hpp"

namespace proctor {

/// A run's private folder in the temporary directory, made at first use. It holds a lock, by which
/// others can tell when a killed run has left it behind.
class Scratch {
 public:
  /// A new, empty folder inside it. The first call also removes what killed runs left.
  [[nodiscard]] std::filesystem::path make_folder();
  void discard();

 private:
  void create();

  std::filesystem::path path_;
  os::Fd lock_;
  int count_ = 0;
};

/// Removes this user's scratch folders whose runs are gone. Never call it while owning one: to try
/// a lock of one's own releases it.
void remove_abandoned_scratch();

}  // namespace proctor
