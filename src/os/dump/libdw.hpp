#pragma once

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>

#include <proctor/shared_library.hpp>

namespace proctor::os {

// clang-format off
#define PROCTOR_LIBDW_FUNCTIONS(X)                                                               \
  X(dwarf_attr) X(dwarf_attr_integrate) X(dwarf_child) X(dwarf_cu_info) X(dwarf_diecu)           \
  X(dwarf_diename) X(dwarf_dieoffset) X(dwarf_filesrc) X(dwarf_formref_die) X(dwarf_formstring)  \
  X(dwarf_formudata) X(dwarf_get_units) X(dwarf_getsrc_die) X(dwarf_getsrcfiles)                 \
  X(dwarf_hasattr) X(dwarf_haspc) X(dwarf_lineno) X(dwarf_linesrc) X(dwarf_ranges)               \
  X(dwarf_siblingof) X(dwarf_tag) X(dwelf_elf_gnu_build_id) X(dwfl_addrmodule)                   \
  X(dwfl_attach_state) X(dwfl_begin) X(dwfl_build_id_find_debuginfo) X(dwfl_end) X(dwfl_errmsg)  \
  X(dwfl_frame_pc) X(dwfl_getthread_frames) X(dwfl_linux_proc_find_elf)                          \
  X(dwfl_linux_proc_report) X(dwfl_module_build_id) X(dwfl_module_getdwarf)                      \
  X(dwfl_module_getsym_info) X(dwfl_module_getsymtab) X(dwfl_module_info) X(dwfl_report_end)     \
  X(dwfl_thread_state_register_pc) X(dwfl_thread_state_registers) X(elf_begin) X(elf_end)
// clang-format on

/// The functions of elfutils that we call. Linking the library would slow down every launch.
struct Libdw {
  Libdw();
  PROCTOR_LIBDW_FUNCTIONS(PROCTOR_DECLARE_FUNCTION)
};

/// Loads the library at the first call. Throws if it is missing.
[[nodiscard]] const Libdw& libdw();

}  // namespace proctor::os
