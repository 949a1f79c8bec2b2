#include "os/dump/loader_data.hpp"

#include <elf.h>
#include <link.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <set>

#include "os/file.hpp"

namespace proctor::os {
namespace {

/// Bounds the walk of a list that the crash may have damaged.
constexpr std::size_t most_libraries = 8192;

Address auxiliary_value(const std::string& vector, std::uint64_t kind) {
  Elf64_auxv_t entry{};
  for (std::size_t at = 0; at + sizeof entry <= vector.size(); at += sizeof entry) {
    std::memcpy(&entry, &vector[at], sizeof entry);
    if (entry.a_type == kind) return entry.a_un.a_val;
  }
  return 0;
}

/// The program headers of the module whose start is mapped at `base`, with their real addresses.
std::vector<Elf64_Phdr> segments_of(const Memory& memory, Address base) {
  const auto file = memory.read<Elf64_Ehdr>(base);
  if (!file || std::memcmp(file->e_ident, ELFMAG, SELFMAG) != 0) return {};
  std::vector<Elf64_Phdr> segments(file->e_phnum);
  const std::span bytes{reinterpret_cast<char*>(segments.data()), std::span{segments}.size_bytes()};
  if (memory.read(base + file->e_phoff, bytes) != bytes.size()) return {};
  const auto first = std::ranges::find(segments, Elf64_Word{PT_LOAD}, &Elf64_Phdr::p_type);
  if (first == segments.end()) return {};
  const Address bias = base - (first->p_vaddr - first->p_offset);
  for (Elf64_Phdr& segment : segments) segment.p_vaddr += bias;
  return segments;
}

Range range_of(const Elf64_Phdr& segment) {
  return {segment.p_vaddr, segment.p_vaddr + segment.p_memsz};
}

/// The first mapping of each module.
std::vector<const MappedRange*> module_starts(const Memory& memory) {
  std::vector<const MappedRange*> starts;
  for (const MappedRange* mapping : module_mappings(memory)) {
    if (mapping->file_offset != 0) continue;
    // A small module may map its first page once for each segment.
    const bool repeats = !starts.empty() && mapping[-1].name == mapping->name &&
                         mapping[-1].range.end == mapping->range.begin;
    if (!repeats) starts.push_back(mapping);
  }
  return starts;
}

void add_variables(const Memory& memory, const MappedRange& start, std::vector<Range>& ranges) {
  for (const Elf64_Phdr& segment : segments_of(memory, start.range.begin)) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0) {
      ranges.push_back(range_of(segment));
    }
  }
}

/// The executable's. Empty if it is static.
Range dynamic_section(const Memory& memory, const std::string& auxiliary) {
  const MappedRange* start = memory.mapping_at(auxiliary_value(auxiliary, AT_PHDR));
  if (start == nullptr) return {};
  for (const Elf64_Phdr& segment : segments_of(memory, start->range.begin)) {
    if (segment.p_type == PT_DYNAMIC) return range_of(segment);
  }
  return {};
}

Address first_library(const Memory& memory, Range dynamic) {
  for (Address at = dynamic.begin; at < dynamic.end; at += sizeof(Elf64_Dyn)) {
    const auto entry = memory.read<Elf64_Dyn>(at);
    if (!entry) break;
    if (entry->d_tag != DT_DEBUG) continue;
    const auto list = memory.read<r_debug>(entry->d_un.d_ptr);
    return list ? reinterpret_cast<Address>(list->r_map) : 0;
  }
  return 0;
}

/// Takes only the entries themselves: those of `dlopen` are in the heap.
void add_library_list(const Memory& memory, Address first, std::vector<Range>& ranges) {
  std::set<Address> seen;
  for (Address at = first; seen.size() < most_libraries && seen.insert(at).second;) {
    const auto library = memory.read<link_map>(at);
    if (!library) return;
    ranges.push_back({at, at + sizeof(link_map)});
    const auto name = reinterpret_cast<Address>(library->l_name);
    // Debuggers read a string a word at a time.
    ranges.push_back({name, name + memory.read_string(name, PATH_MAX).size() + sizeof(Address)});
    at = reinterpret_cast<Address>(library->l_next);
  }
}

}  // namespace

std::vector<const MappedRange*> module_mappings(const Memory& memory) {
  std::set<std::string_view> modules;
  for (const MappedRange& mapping : memory.mappings()) {
    if (mapping.executable && mapping.is_file() && !mapping.shared) modules.insert(mapping.name);
  }
  std::vector<const MappedRange*> mappings;
  for (const MappedRange& mapping : memory.mappings()) {
    if (modules.contains(mapping.name)) mappings.push_back(&mapping);
  }
  return mappings;
}

std::vector<Range> global_variables(const Memory& memory) {
  std::vector<Range> ranges;
  for (const MappedRange* start : module_starts(memory)) add_variables(memory, *start, ranges);
  return ranges;
}

std::vector<Range> loader_data(const Memory& memory) {
  const std::string auxiliary = read_file(memory.proc_path("auxv"));
  const Range dynamic = dynamic_section(memory, auxiliary);
  std::vector<Range> ranges{dynamic};
  add_library_list(memory, first_library(memory, dynamic), ranges);

  if (const MappedRange* vdso = memory.mapping_at(auxiliary_value(auxiliary, AT_SYSINFO_EHDR))) {
    ranges.push_back(vdso->range);
  }
  const Address loader = auxiliary_value(auxiliary, AT_BASE);
  for (const MappedRange* start : module_starts(memory)) {
    // The first page holds the build id.
    ranges.push_back({start->range.begin, start->range.begin + page_size()});
    // These two hold the heads of the lists of libraries and threads.
    if (start->range.begin == loader || start->name.find("/libc.so") != std::string::npos) {
      add_variables(memory, *start, ranges);
    }
  }
  return ranges;
}

}  // namespace proctor::os
