#include "os/dump/core_notes.hpp"

#include <elf.h>
#include <sys/procfs.h>

#include <algorithm>
#include <cstring>

#include "os/dump/loader_data.hpp"
#include "os/file.hpp"

namespace proctor::os {
namespace {

void add_note(std::string& notes, Elf64_Word type, std::string_view content,
              std::string_view owner = {"CORE", sizeof "CORE"}) {
  notes += bytes_of(Elf64_Nhdr{.n_namesz = static_cast<Elf64_Word>(owner.size()),
                               .n_descsz = static_cast<Elf64_Word>(content.size()),
                               .n_type = type});
  for (const std::string_view part : {owner, content}) {
    notes += part;
    notes.append(-part.size() % sizeof(Elf64_Word), '\0');
  }
}

void add_thread(std::string& notes, int id, const Registers& registers, int signal) {
  elf_prstatus status;
  std::memset(&status, 0, sizeof status);
  status.pr_info.si_signo = signal;
  status.pr_cursig = static_cast<short>(signal);
  status.pr_pid = id;
  static_assert(sizeof status.pr_reg == sizeof registers.general);
  std::memcpy(&status.pr_reg, &registers.general, sizeof status.pr_reg);
  status.pr_fpvalid = 1;
  add_note(notes, NT_PRSTATUS, bytes_of(status));
  add_note(notes, NT_FPREGSET, bytes_of(registers.floating));
}

void add_process(std::string& notes, const Snapshot& snapshot) {
  elf_prpsinfo process;
  std::memset(&process, 0, sizeof process);
  process.pr_sname = 'R';
  process.pr_pid = snapshot.pid;
  const auto main = std::ranges::find(snapshot.threads, snapshot.pid, &StoppedThread::id);
  if (main != snapshot.threads.end()) {
    main->name.copy(process.pr_fname, sizeof process.pr_fname - 1);
  }
  std::string arguments = read_file(snapshot.memory.proc_path("cmdline"));
  std::ranges::replace(arguments, '\0', ' ');
  arguments.copy(process.pr_psargs, sizeof process.pr_psargs - 1);
  add_note(notes, NT_PRPSINFO, bytes_of(process));
}

/// Lists only modules: a debugger warns of each file that is gone, and temporary ones soon are.
void add_files(std::string& notes, const Memory& memory) {
  const auto mappings = module_mappings(memory);
  std::string table;
  table.append(bytes_of(std::uint64_t{mappings.size()})).append(bytes_of(page_size()));
  for (const MappedRange* mapping : mappings) {
    table.append(bytes_of(mapping->range.begin)).append(bytes_of(mapping->range.end));
    table.append(bytes_of(mapping->file_offset / page_size()));
  }
  for (const MappedRange* mapping : mappings) table.append(mapping->name).push_back('\0');
  add_note(notes, NT_FILE, table);
}

}  // namespace

std::string stacks_only_note() {
  // Debuggers read a note by its type whoever owns it, so this one is no type that they know.
  constexpr Elf64_Word type = 0x53544b53;
  std::string note;
  add_note(note, type, {}, {"PROCTOR", sizeof "PROCTOR"});
  return note;
}

std::string core_notes(const Snapshot& snapshot, const EnvironmentEraser& eraser) {
  std::string notes;
  add_process(notes, snapshot);
  add_note(notes, NT_AUXV, read_file(snapshot.memory.proc_path("auxv")));
  add_files(notes, snapshot.memory);
  for (const StoppedThread& thread : snapshot.threads) {
    if (!thread.registers) continue;
    Registers registers = *thread.registers;
    eraser.erase_registers({reinterpret_cast<char*>(&registers), sizeof registers});
    add_thread(notes, thread.id, registers, snapshot.signal ? snapshot.signal->si_signo : 0);
    // It belongs to the thread that it follows.
    if (snapshot.signal && &thread == snapshot.threads.data()) {
      add_note(notes, NT_SIGINFO, bytes_of(*snapshot.signal));
    }
  }
  return notes;
}

}  // namespace proctor::os
