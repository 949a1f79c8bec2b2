#include "os/dump/function_name.hpp"

#include <cxxabi.h>
#include <dwarf.h>

#include <cstdlib>
#include <memory>
#include <optional>

namespace proctor::os {
namespace {

/// Ends a circle of references in damaged debug information.
constexpr int longest_chain = 8;

/// Follows an inlined copy to its origin, and a definition to the declaration in its scope.
Dwarf_Die declaration_of(Dwarf_Die entry) {
  for (int step = 0; step < longest_chain; ++step) {
    Dwarf_Attribute link;
    if (libdw().dwarf_attr(&entry, DW_AT_abstract_origin, &link) == nullptr &&
        libdw().dwarf_attr(&entry, DW_AT_specification, &link) == nullptr) {
      break;
    }
    Dwarf_Die target;
    if (libdw().dwarf_formref_die(&link, &target) == nullptr) break;
    entry = target;
  }
  return entry;
}

/// The child of `parent` that is, or holds, the entry at `offset`.
std::optional<Dwarf_Die> child_towards(Dwarf_Die parent, Dwarf_Off offset) {
  Dwarf_Die child;
  if (libdw().dwarf_child(&parent, &child) != 0) return {};
  for (Dwarf_Die next;
       libdw().dwarf_siblingof(&child, &next) == 0 && libdw().dwarf_dieoffset(&next) <= offset;) {
    child = next;
  }
  return child;
}

std::string_view name_of(Dwarf_Die entry) {
  if (const char* name = libdw().dwarf_diename(&entry)) return name;
  return libdw().dwarf_tag(&entry) == DW_TAG_namespace ? "(anonymous namespace)" : "{lambda}";
}

std::string qualified_name(Dwarf_Die function, int depth) {
  if (depth > longest_chain) return std::string{name_of(function)};
  Dwarf_Die declaration = declaration_of(function);
  const Dwarf_Off offset = libdw().dwarf_dieoffset(&declaration);
  Dwarf_Die unit;
  if (libdw().dwarf_diecu(&declaration, &unit, nullptr, nullptr) == nullptr) return {};

  std::string name;
  for (auto scope = child_towards(unit, offset); scope && libdw().dwarf_dieoffset(&*scope) < offset;
       scope = child_towards(*scope, offset)) {
    const int tag = libdw().dwarf_tag(&*scope);
    if (tag == DW_TAG_subprogram) {
      // A member is defined outside its class, so the scopes so far are not the whole story.
      name = qualified_name(*scope, depth + 1) + "()::";
    } else if (tag != DW_TAG_lexical_block) {
      name.append(name_of(*scope)).append("::");
    }
  }
  return name.append(name_of(declaration));
}

}  // namespace

std::string readable_symbol(std::string_view symbol) {
  std::string name{symbol.substr(0, symbol.find_first_of(".@", 1))};
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> demangled{
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free};
  return demangled ? demangled.get() : name;
}

std::string linkage_name(Dwarf_Die function) {
  for (const unsigned kind : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
    Dwarf_Attribute attribute;
    const char* name =
        libdw().dwarf_formstring(libdw().dwarf_attr_integrate(&function, kind, &attribute));
    if (name != nullptr) return readable_symbol(name);
  }
  return {};
}

std::string qualified_name(Dwarf_Die function) { return qualified_name(function, 0); }

}  // namespace proctor::os
