#include "os/dump/symbolizer.hpp"

#include <array>
#include <filesystem>

#include "os/dump/function_name.hpp"

namespace proctor::os {
namespace {

/// The C library is on every stack, and unpacking its debug information, where that is installed,
/// takes longer than all the rest. Its frames get names but no lines.
bool is_c_library(const std::filesystem::path& module) {
  const std::string name = module.filename();
  return name.starts_with("libc.so") || name.starts_with("ld-linux");
}

/// libdw's own look-up reads the whole table for each address.
AddressIndex<const char*> symbols_of(Dwfl_Module* module) {
  // Of several names for one function, the global one is the best known.
  std::array<std::vector<AddressIndex<const char*>::Item>, 2> global_and_other;
  const int count = libdw().dwfl_module_getsymtab(module);
  for (int index = 0; index < count; ++index) {
    GElf_Sym symbol;
    GElf_Addr address = 0;
    const char* name = libdw().dwfl_module_getsym_info(module, index, &symbol, &address, nullptr,
                                                       nullptr, nullptr);
    if (name == nullptr || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0)
      continue;
    global_and_other[GELF_ST_BIND(symbol.st_info) == STB_GLOBAL ? 0 : 1].push_back(
        {{address, address + symbol.st_size}, name});
  }
  auto& [all, other] = global_and_other;
  // Weak names follow local ones in the table, and are better known than those.
  all.insert(all.end(), other.rbegin(), other.rend());
  return AddressIndex<const char*>{std::move(all)};
}

}  // namespace

std::vector<Frame> Symbolizer::frames_of(const Backtrace& backtrace) {
  std::vector<Frame> frames;
  append(backtrace.inner, frames);
  if (backtrace.skipped > 0) {
    frames.push_back({.function = (backtrace.abandoned ? "[at least " : "[") +
                                  std::to_string(backtrace.skipped) + " frames left out]"});
  }
  append(backtrace.outer, frames);
  return frames;
}

void Symbolizer::append(const std::vector<Call>& calls, std::vector<Frame>& frames) {
  for (const Call& call : calls) {
    std::vector<Frame>& found = known_[call.instruction()];
    if (found.empty()) found = look_up(call);
    frames.insert(frames.end(), found.begin(), found.end());
  }
}

std::vector<Frame> Symbolizer::look_up(const Call& call) {
  const Libdw& dw = libdw();
  const Address address = call.instruction();
  Dwfl_Module* module = dw.dwfl_addrmodule(modules_, address);
  if (module == nullptr) return {Frame{.address = call.address}};
  Range extent;
  const char* path = dw.dwfl_module_info(module, nullptr, &extent.begin, &extent.end, nullptr,
                                         nullptr, nullptr, nullptr);
  if (!extent.contains(address)) return {Frame{.address = call.address}};

  Tables& tables = tables_[module];
  std::vector<Frame> frames(1);
  Dwarf_Addr bias = 0;
  if (Dwarf* dwarf = is_c_library(path) ? nullptr : dw.dwfl_module_getdwarf(module, &bias)) {
    if (!tables.debug_info) tables.debug_info.emplace(dwarf);
    frames = tables.debug_info->frames_at(address - bias);
  }
  if (frames.back().function.empty()) {
    if (!tables.symbols) tables.symbols = symbols_of(module);
    if (const auto* name = tables.symbols->find(address)) {
      frames.back().function = readable_symbol(*name);
    }
  }
  for (Frame& frame : frames) {
    frame.address = call.address;
    frame.module = path;
    frame.offset = call.address - extent.begin;
  }
  return frames;
}

}  // namespace proctor::os
