#pragma once

#include <cstdint>
#include <proctor/result.hpp>
#include <string>
#include <string_view>

#include "os/file.hpp"

namespace proctor {

/// Holds the tests' output, in the run's ledger if it has one, and otherwise in an unnamed file
/// once there is more than a little of it.
class TextStore {
 public:
  /// Starts a ledger in the empty `file`, where each text becomes an entry. Call before `add`.
  void keep_in_ledger(os::Fd file);
  void add_entry(std::string_view entry);
  /// Writes all entries to the ledger.
  void flush();
  /// Serves the texts in the first `size` bytes of an earlier run's ledger. Call before `add`.
  void adopt(os::Fd ledger, std::uint64_t size);

  [[nodiscard]] StoredText add(std::string_view text);
  [[nodiscard]] std::string read(StoredText text) const;

 private:
  void spill();

  os::Fd file_;
  std::uint64_t spilled_ = 0;
  std::string recent_;
  bool can_spill_ = true;
  bool is_ledger_ = false;
};

}  // namespace proctor
