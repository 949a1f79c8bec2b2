#pragma once

#include <map>
#include <proctor/result.hpp>
#include <vector>

#include "os/dump/libdw.hpp"
#include "os/dump/memory.hpp"

namespace proctor::os {

/// Finds the entries of debug information that describe an address.
class AddressIndex {
 public:
  void add(Dwarf_Die entry);
  /// Call it after the last `add`.
  void sort();
  [[nodiscard]] const Dwarf_Die* find(Address address) const;

 private:
  struct Item {
    Range range;
    Dwarf_Die entry;
  };
  std::vector<Item> items_;
};

/// The DWARF of one module. libdw's own look-ups are of no use here: they need a table that Clang
/// leaves out, and search a whole unit for each address.
class DebugInfo {
 public:
  explicit DebugInfo(Dwarf* dwarf);

  /// What is running at `address`, which is relative to the module: inlined functions, innermost
  /// first, then the one that holds them, which is unnamed if only its symbol can name it.
  [[nodiscard]] std::vector<Frame> frames_at(Address address);

 private:
  const AddressIndex& functions_of(Dwarf_Die unit);

  AddressIndex units_;
  std::map<Dwarf_CU*, AddressIndex> functions_;
};

}  // namespace proctor::os
