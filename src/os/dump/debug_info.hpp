#pragma once

#include <map>
#include <proctor/result.hpp>
#include <vector>

#include "os/dump/address_index.hpp"
#include "os/dump/libdw.hpp"

namespace proctor::os {

/// The DWARF of one module. libdw's own look-ups are of no use here: they need a table that Clang
/// leaves out, and search a whole unit for each address.
class DebugInfo {
 public:
  explicit DebugInfo(Dwarf* dwarf);

  /// What is running at `address`, which is relative to the module: inlined functions, innermost
  /// first, then the one that holds them, which is unnamed if only its symbol can name it.
  [[nodiscard]] std::vector<Frame> frames_at(Address address);

 private:
  AddressIndex<Dwarf_Die> units_;
  std::map<Dwarf_CU*, AddressIndex<Dwarf_Die>> functions_;
};

}  // namespace proctor::os
