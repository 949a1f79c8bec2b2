#include "os/dump/debug_info.hpp"

#include <dwarf.h>

#include <filesystem>

#include "os/dump/function_name.hpp"

namespace proctor::os {
namespace {

using Entries = std::vector<AddressIndex<Dwarf_Die>::Item>;

void add_ranges(Dwarf_Die entry, Entries& entries) {
  Dwarf_Addr base = 0;
  Range range;
  for (std::ptrdiff_t next = 0;
       (next = libdw().dwarf_ranges(&entry, next, &base, &range.begin, &range.end)) > 0;) {
    // The linker moves the code that it discards to address 0 or 1.
    if (range.begin > 1 && range.begin < range.end) entries.push_back({range, entry});
  }
}

Entries units_of(Dwarf* dwarf) {
  Entries units;
  Dwarf_Die entry;
  for (Dwarf_CU* unit = nullptr;
       libdw().dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &entry, nullptr) == 0;) {
    add_ranges(entry, units);
  }
  return units;
}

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
void add_functions(Dwarf_Die scope, bool in_function, Entries& functions) {
  for_each_child(scope, [&](Dwarf_Die child, int tag) {
    switch (tag) {
      case DW_TAG_subprogram:
        add_ranges(child, functions);
        [[fallthrough]];
      case DW_TAG_lexical_block:
        add_functions(child, true, functions);
        break;
      case DW_TAG_class_type:
      case DW_TAG_structure_type:
      case DW_TAG_union_type:
        if (in_function) add_functions(child, true, functions);
        break;
      case DW_TAG_namespace:
        add_functions(child, false, functions);
        break;
      default:
        break;
    }
  });
}

Entries functions_of(Dwarf_Die unit) {
  // With -gsplit-dwarf they are in a file of their own.
  std::uint8_t kind = 0;
  Dwarf_Die split{};
  libdw().dwarf_cu_info(unit.cu, nullptr, &kind, nullptr, &split, nullptr, nullptr, nullptr);
  Entries functions;
  add_functions(kind == DW_UT_skeleton && split.cu != nullptr ? split : unit, false, functions);
  return functions;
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

// Every unit that has a copy of an inline function may claim it. The linker kept the first, and so
// does the index.
DebugInfo::DebugInfo(Dwarf* dwarf) : units_{units_of(dwarf)} {}

std::vector<Frame> DebugInfo::frames_at(Address address) {
  const Dwarf_Die* unit = units_.find(address);
  if (unit == nullptr) return {Frame{}};
  std::vector<Frame> frames{place_of(*unit, address)};
  if (!functions_.contains(unit->cu)) functions_.emplace(unit->cu, functions_of(*unit));
  const Dwarf_Die* function = functions_.at(unit->cu).find(address);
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
