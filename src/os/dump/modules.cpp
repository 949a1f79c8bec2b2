#include "os/dump/modules.hpp"

#include <fcntl.h>

#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "os/file.hpp"

namespace proctor::os {
namespace {

bool is_same_build(Dwfl_Module* module, const Fd& file) {
  const unsigned char* wanted = nullptr;
  GElf_Addr address = 0;
  const int size = libdw().dwfl_module_build_id(module, &wanted, &address);
  if (size <= 0) return true;
  const std::unique_ptr<Elf, int (*)(Elf*)> elf{
      libdw().elf_begin(file.get(), ELF_C_READ_MMAP, nullptr), libdw().elf_end};
  const void* found = nullptr;
  return elf && libdw().dwelf_elf_gnu_build_id(elf.get(), &found) == size &&
         std::memcmp(wanted, found, size) == 0;
}

/// libdw's standard search ends by asking a server, so this repeats its local part.
int find_debug_file(Dwfl_Module* module, void** user_data, const char* name, Dwarf_Addr base,
                    const char* file, const char* link, GElf_Word checksum, char** found) {
  const int by_build_id = libdw().dwfl_build_id_find_debuginfo(module, user_data, name, base, file,
                                                               link, checksum, found);
  if (by_build_id >= 0 || file == nullptr || link == nullptr || checksum == 0) return by_build_id;

  const auto folder = std::filesystem::path{file}.parent_path();
  for (const auto& place : {folder, folder / ".debug", "/usr/lib/debug" / folder.relative_path()}) {
    const auto path = place / link;
    Fd candidate{::open(path.c_str(), O_RDONLY | O_CLOEXEC)};
    if (!candidate || path == file || !is_same_build(module, candidate)) continue;
    *found = ::strdup(path.c_str());
    return candidate.release();
  }
  return -1;
}

}  // namespace

Modules list_modules(const Memory& memory) {
  const Libdw& dw = libdw();
  static const Dwfl_Callbacks callbacks{.find_elf = dw.dwfl_linux_proc_find_elf,
                                        .find_debuginfo = find_debug_file,
                                        .section_address = nullptr,
                                        .debuginfo_path = nullptr};
  Modules modules{dw.dwfl_begin(&callbacks), dw.dwfl_end};
  if (!modules || dw.dwfl_linux_proc_report(modules.get(), memory.thread()) != 0 ||
      dw.dwfl_report_end(modules.get(), nullptr, nullptr) != 0) {
    throw std::runtime_error{"cannot list the libraries in " + memory.proc_path("maps")};
  }
  return modules;
}

}  // namespace proctor::os
