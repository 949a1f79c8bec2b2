#include "os/dump/debug_info.hpp"

#include <dwarf.h>

#include <algorithm>
#include <filesystem>

#include "os/dump/function_name.hpp"

namespace proctor::os {
namespace {

template <class Visit>
void for_each_child(Dwarf_Die parent, Visit visit) {
  Dwarf_Die child;
  if (libdw().dwarf_child(&parent, &child) != 0) return;
  do {
    visit(child, libdw().dwarf_tag(&child));
  } while (libdw().dwarf_siblingof(&child, &child) == 0);
}

/// Types are entered only within a function, where GCC defines the members of lambdas and local
/// classes. Elsewhere they hold just declarations, and are most of a unit.
void index_functions(Dwarf_Die scope, bool in_function, AddressIndex& index) {
  for_each_child(scope, [&](Dwarf_Die child, int tag) {
    switch (tag) {
      case DW_TAG_subprogram:
        index.add(child);
        [[fallthrough]];
      case DW_TAG_lexical_block:
        index_functions(child, true, index);
        break;
      case DW_TAG_class_type:
      case DW_TAG_structure_type:
      case DW_TAG_union_type:
        if (in_function) index_functions(child, true, index);
        break;
      case DW_TAG_namespace:
        index_functions(child, false, index);
        break;
      default:
        break;
    }
  });
}

/// Appends the calls inlined at `address`, outermost first.
void find_inlined(Dwarf_Die scope, Address address, std::vector<Dwarf_Die>& calls) {
  bool found = false;
  for_each_child(scope, [&](Dwarf_Die child, int tag) {
    if (found || (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_lexical_block)) return;
    found = libdw().dwarf_haspc(&child, address) > 0;
    if (!found) return;
    if (tag == DW_TAG_inlined_subroutine) calls.push_back(child);
    find_inlined(child, address, calls);
  });
}

Dwarf_Word number(Dwarf_Die entry, unsigned kind) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  libdw().dwarf_formudata(libdw().dwarf_attr(&entry, kind, &attribute), &value);
  return value;
}

std::string source_path(Dwarf_Die unit, const char* file) {
  if (file == nullptr) return {};
  Dwarf_Attribute attribute;
  const char* folder =
      libdw().dwarf_formstring(libdw().dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  const bool can_resolve = folder != nullptr && *folder == '/';
  return (std::filesystem::path{can_resolve ? folder : ""} / file).lexically_normal();
}

Frame place_of(Dwarf_Die unit, Address address) {
  Frame frame;
  if (Dwarf_Line* line = libdw().dwarf_getsrc_die(&unit, address)) {
    frame.file = source_path(unit, libdw().dwarf_linesrc(line, nullptr, nullptr));
    libdw().dwarf_lineno(line, &frame.line);
  }
  return frame;
}

Frame caller_of(Dwarf_Die unit, Dwarf_Die inlined) {
  Frame frame{.line = static_cast<int>(number(inlined, DW_AT_call_line))};
  Dwarf_Files* files = nullptr;
  if (libdw().dwarf_getsrcfiles(&unit, &files, nullptr) == 0) {
    const Dwarf_Word index = number(inlined, DW_AT_call_file);
    frame.file = source_path(unit, libdw().dwarf_filesrc(files, index, nullptr, nullptr));
  }
  return frame;
}

}  // namespace

void AddressIndex::add(Dwarf_Die entry) {
  Dwarf_Addr base = 0;
  Range range;
  for (std::ptrdiff_t next = 0;
       (next = libdw().dwarf_ranges(&entry, next, &base, &range.begin, &range.end)) > 0;) {
    // The linker moves the code that it discards to address 0 or 1.
    if (range.begin > 1 && range.begin < range.end) items_.push_back({range, entry});
  }
}

void AddressIndex::sort() {
  // Every unit that has a copy of an inline function may claim it. The linker kept the first.
  std::ranges::stable_sort(items_, {}, [](const Item& item) { return item.range.begin; });
  const auto same_start = [](const Item& left, const Item& right) {
    return left.range.begin == right.range.begin;
  };
  items_.erase(std::unique(items_.begin(), items_.end(), same_start), items_.end());
}

const Dwarf_Die* AddressIndex::find(Address address) const {
  const auto after = std::ranges::partition_point(
      items_, [&](const Item& item) { return item.range.begin <= address; });
  if (after == items_.begin() || !after[-1].range.contains(address)) return nullptr;
  return &after[-1].entry;
}

DebugInfo::DebugInfo(Dwarf* dwarf) {
  Dwarf_Die entry;
  for (Dwarf_CU* unit = nullptr;
       libdw().dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &entry, nullptr) == 0;) {
    units_.add(entry);
  }
  units_.sort();
}

const AddressIndex& DebugInfo::functions_of(Dwarf_Die unit) {
  const auto [known, is_new] = functions_.try_emplace(unit.cu);
  if (is_new) {
    // With -gsplit-dwarf the functions are in a file of their own.
    std::uint8_t kind = 0;
    Dwarf_Die split{};
    libdw().dwarf_cu_info(unit.cu, nullptr, &kind, nullptr, &split, nullptr, nullptr, nullptr);
    index_functions(kind == DW_UT_skeleton && split.cu != nullptr ? split : unit, false,
                    known->second);
    known->second.sort();
  }
  return known->second;
}

std::vector<Frame> DebugInfo::frames_at(Address address) {
  const Dwarf_Die* unit = units_.find(address);
  if (unit == nullptr) return {Frame{}};
  std::vector<Frame> frames{place_of(*unit, address)};
  const Dwarf_Die* function = functions_of(*unit).find(address);
  if (function == nullptr) return frames;

  std::vector<Dwarf_Die> calls;
  find_inlined(*function, address, calls);
  for (; !calls.empty(); calls.pop_back()) {
    Frame& frame = frames.back();
    frame.inlined = true;
    frame.function = linkage_name(calls.back());
    if (frame.function.empty()) frame.function = qualified_name(calls.back());
    frames.push_back(caller_of(*unit, calls.back()));
  }
  frames.back().function = linkage_name(*function);
  return frames;
}

}  // namespace proctor::os
