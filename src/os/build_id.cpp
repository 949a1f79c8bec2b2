#include "os/build_id.hpp"

#include <fmt/format.h>
#include <link.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <system_error>
#include <vector>

#include "os/file.hpp"

namespace proctor::os {
namespace {

struct LoadedObject {
  std::string path;
  std::string id;
};

std::string id_in_notes(std::string_view notes, std::size_t alignment) {
  const auto padded = [&](std::size_t size) { return (size + alignment - 1) & ~(alignment - 1); };
  for (ElfW(Nhdr) note{}; notes.size() >= sizeof note;) {
    std::memcpy(&note, notes.data(), sizeof note);
    const std::size_t start = padded(sizeof note + note.n_namesz);
    if (start + note.n_descsz > notes.size()) break;
    if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof note).starts_with("GNU")) {
      std::string id;
      for (const unsigned char byte : notes.substr(start, note.n_descsz)) {
        id += fmt::format("{:02x}", byte);
      }
      return id;
    }
    notes.remove_prefix(std::min(notes.size(), padded(start + note.n_descsz)));
  }
  return {};
}

/// The system's libraries differ between machines that run the same build.
bool belongs_to_system(std::string_view path) {
  return path.find('/') == std::string_view::npos || path.starts_with("/lib") ||
         path.starts_with("/usr/lib");
}

int add_loaded_object(dl_phdr_info* info, std::size_t /*size*/, void* list) {
  auto& objects = *static_cast<std::vector<LoadedObject>*>(list);
  if (!objects.empty() && belongs_to_system(info->dlpi_name)) return 0;
  LoadedObject& object = objects.emplace_back();
  object.path = objects.size() == 1 ? "/proc/self/exe" : info->dlpi_name;
  for (const auto& segment : std::span{info->dlpi_phdr, info->dlpi_phnum}) {
    if (segment.p_type != PT_NOTE || !object.id.empty()) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
    const auto* notes = reinterpret_cast<const char*>(info->dlpi_addr + segment.p_vaddr);
    object.id = id_in_notes({notes, segment.p_memsz}, segment.p_align == 8 ? 8 : 4);
  }
  return 0;
}

std::string hash_of_file(const std::string& path) try {
  const Fd file = open_to_read(path);
  std::vector<char> block(1U << 18U);
  std::uint64_t hash = 0;
  std::uint64_t offset = 0;
  while (const std::size_t size = read_at(file.get(), block, offset, path)) {
    hash = XXH3_64bits_withSeed(block.data(), size, hash);
    offset += size;
  }
  return fmt::format("{:016x}", hash);
} catch (const std::system_error&) {
  return {};
}

}  // namespace

std::string build_id(bool may_read_files) {
  std::vector<LoadedObject> objects;
  ::dl_iterate_phdr(add_loaded_object, &objects);
  std::string libraries;
  for (LoadedObject& object : objects) {
    if (object.id.empty() && may_read_files) object.id = hash_of_file(object.path);
    if (object.id.empty()) return {};
    if (&object != objects.data()) libraries += object.id;
  }
  if (libraries.empty()) return objects.at(0).id;
  return fmt::format("{}-{:016x}", objects[0].id, XXH3_64bits(libraries.data(), libraries.size()));
}

}  // namespace proctor::os
