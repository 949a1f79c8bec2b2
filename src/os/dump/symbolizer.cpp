#include "os/dump/symbolizer.hpp"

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

  std::vector<Frame> frames(1);
  Dwarf_Addr bias = 0;
  if (Dwarf* dwarf = is_c_library(path) ? nullptr : dw.dwfl_module_getdwarf(module, &bias)) {
    frames = debug_info_.try_emplace(dwarf, dwarf).first->second.frames_at(address - bias);
  }
  if (frames.back().function.empty()) {
    const char* symbol = dw.dwfl_module_addrname(module, address);
    if (symbol != nullptr) frames.back().function = readable_symbol(symbol);
  }
  for (Frame& frame : frames) {
    frame.address = call.address;
    frame.module = path;
  }
  return frames;
}

}  // namespace proctor::os
