#include "os/dump/core_file.hpp"

#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <proctor/secrets.hpp>
#include <stdexcept>
#include <vector>

#include "os/dump/core_notes.hpp"
#include "os/dump/environment.hpp"
#include "os/file.hpp"
#include "os/replacement.hpp"

namespace proctor::os {
namespace {

constexpr std::uint64_t chunk_size = 512 << 10;

bool is_zero(std::string_view bytes) {
  return bytes[0] == 0 && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

/// Copies memory into the file.
class Copier {
 public:
  Copier(const Memory& memory, const EnvironmentEraser& eraser, int file, std::string_view name)
      : memory_{memory}, eraser_{eraser}, file_{file}, name_{name} {}

  void copy(Range range, std::uint64_t offset) {
    // The margins show the eraser all of an entry that crosses the edge of a chunk.
    const std::uint64_t margin = eraser_.longest_entry();
    for (Address at = range.begin; at < range.end; at += chunk_size) {
      const std::uint64_t size = std::min(chunk_size, range.end - at);
      const Address begin = at - std::min(margin, at - range.begin);
      read({begin, std::min(range.end, at + size + margin)});
      eraser_.erase(begin, buffer_);
      write_sparsely(std::string_view{buffer_}.substr(at - begin, size), offset + at - range.begin);
    }
  }

 private:
  /// A page that cannot be read, such as one past the end of a mapped file, becomes zeros.
  void read(Range range) {
    buffer_.resize(range.size());
    for (std::span<char> rest = buffer_; !rest.empty();) {
      rest = rest.subspan(memory_.read(range.end - rest.size(), rest));
      const Address failed = range.end - rest.size();
      const std::size_t skipped = std::min(rest.size(), page_size() - failed % page_size());
      std::ranges::fill(rest.first(skipped), 0);
      rest = rest.subspan(skipped);
    }
  }

  void write_sparsely(std::string_view bytes, std::uint64_t offset) const {
    const std::uint64_t page = page_size();
    for (std::size_t begin = 0; begin < bytes.size();) {
      std::size_t end = begin;
      while (end < bytes.size() && !is_zero(bytes.substr(end, page))) end += page;
      write_at(file_, bytes.substr(begin, end - begin), offset + begin, name_);
      begin = end + page;
    }
  }

  const Memory& memory_;
  const EnvironmentEraser& eraser_;
  int file_;
  std::string_view name_;
  std::string buffer_;
};

/// The ELF header, and the section header that holds a count of segments too large for it.
std::string file_header(std::size_t segment_count) {
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  header.e_ident[EI_VERSION] = EV_CURRENT;
  header.e_type = ET_CORE;
  header.e_machine = elf_machine();
  header.e_version = EV_CURRENT;
  header.e_ehsize = sizeof header;
  header.e_phoff = sizeof header;
  header.e_phentsize = sizeof(Elf64_Phdr);
  header.e_phnum = static_cast<Elf64_Half>(std::min<std::size_t>(segment_count, PN_XNUM));
  if (segment_count < PN_XNUM) return std::string{bytes_of(header)};

  Elf64_Shdr count{};
  count.sh_size = 1;
  count.sh_info = static_cast<Elf64_Word>(segment_count);
  header.e_shoff = sizeof header;
  header.e_shentsize = sizeof count;
  header.e_shnum = 1;
  header.e_phoff += sizeof count;
  return std::string{bytes_of(header)}.append(bytes_of(count));
}

/// Places `segment` at or after `offset`.
Elf64_Phdr place(const Segment& segment, std::uint64_t offset) {
  const MappedRange& mapping = *segment.mapping;
  // Whole pages stay whole pages in the file, so that those of zeros can be holes.
  const bool is_paged = segment.stored && segment.range.begin % page_size() == 0;
  const std::uint64_t alignment = is_paged ? page_size() : 1;
  return {.p_type = PT_LOAD,
          .p_flags = PF_R | (mapping.writable ? PF_W : 0U) | (mapping.executable ? PF_X : 0U),
          .p_offset = offset + -offset % alignment,
          .p_vaddr = segment.range.begin,
          .p_paddr = 0,
          .p_filesz = segment.stored ? segment.range.size() : 0,
          .p_memsz = segment.range.size(),
          .p_align = alignment};
}

}  // namespace

void write_core_file(const Snapshot& snapshot, DumpType type, std::span<const Segment> segments,
                     const std::filesystem::path& path, std::uint64_t most_bytes) {
  const EnvironmentEraser eraser{snapshot.memory};
  const bool is_stacks_only = type == DumpType::mini || type == DumpType::triage;
  const std::string notes =
      (is_stacks_only ? stacks_only_note() : "") + core_notes(snapshot, eraser);
  std::string headers = file_header(segments.size() + 1);
  Elf64_Phdr note_header{};
  note_header.p_type = PT_NOTE;
  note_header.p_offset = headers.size() + (segments.size() + 1) * sizeof(Elf64_Phdr);
  note_header.p_filesz = notes.size();
  note_header.p_align = sizeof(Elf64_Word);
  headers += bytes_of(note_header);

  std::vector<std::uint64_t> offsets;
  offsets.reserve(segments.size());
  std::uint64_t size = note_header.p_offset + notes.size();
  for (const Segment& segment : segments) {
    const Elf64_Phdr header = place(segment, size);
    headers += bytes_of(header);
    offsets.push_back(header.p_offset);
    size = header.p_offset + header.p_filesz;
  }
  if (size > most_bytes)
    throw std::length_error{"it would have " + std::to_string(size) + " bytes"};

  Replacement file{path, 0600};
  Copier copier{snapshot.memory, eraser, file.descriptor(), path.native()};
  for (std::size_t index = 0; index < segments.size(); ++index) {
    if (segments[index].stored) copier.copy(segments[index].range, offsets[index]);
  }
  write_at(file.descriptor(), headers + notes, 0, path.native());
  if (::ftruncate(file.descriptor(), static_cast<off_t>(size)) != 0) {
    throw_errno("write", path.native());
  }
  file.put_in_place();
}

}  // namespace proctor::os

namespace proctor {
inline namespace PROCTOR_ABI {

bool is_memory_dump(const std::filesystem::path& file) {
  const os::Fd dump = os::open_to_read(file);
  const auto read = [&](void* into, std::size_t size, std::uint64_t offset) {
    os::read_at(dump.get(), {static_cast<char*>(into), size}, offset, file.native());
  };
  Elf64_Ehdr header{};
  read(&header, sizeof header, 0);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_type != ET_CORE) return false;
  Elf64_Phdr notes{};
  read(&notes, sizeof notes, header.e_phoff);
  std::string first = os::stacks_only_note();
  std::ranges::fill(first, 0);
  read(first.data(), first.size(), notes.p_offset);
  return first != os::stacks_only_note();
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
