#include "os/dump/environment.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "os/file.hpp"
#include "os/system.hpp"

namespace proctor::os {
namespace {

/// Other data could match a shorter entry by chance.
constexpr std::size_t shortest_sought = 8;
/// The kernel's limit for one entry.
constexpr std::size_t longest_sought = 128 << 10;
/// Bounds the walk of an array that the crash may have damaged.
constexpr std::size_t most_entries = 1 << 16;

/// Other values stay: they are paths and words that also make up the program's own data.
bool is_secret(std::string name, std::string_view value) {
  if (value.size() < shortest_sought || value.starts_with('/')) return false;
  for (char& letter : name) letter = static_cast<char>(std::toupper(std::uint8_t(letter)));
  constexpr std::string_view words[] = {"CREDENTIAL", "KEY", "PASSW", "SECRET", "TOKEN"};
  return std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
}

Range initial_block(const Memory& memory) {
  const std::string path = memory.proc_path("stat");
  const std::string status = read_file(path);
  // Field 2 is the name, which may hold anything. Fields 50 and 51 bound the block.
  std::size_t at = status.rfind(')');
  for (int field = 2; field < 50 && at != std::string::npos; ++field) at = status.find(' ', at + 1);
  Range block;
  if (at != std::string::npos) {
    char* next = nullptr;
    block.begin = std::strtoull(&status[at], &next, 10);
    block.end = std::strtoull(next, nullptr, 10);
  }
  if (block.begin == 0) throw std::runtime_error{"cannot find the environment in " + path};
  return block;
}

/// Where `environ` is, in a process that has it in the same module as this one. Otherwise zero.
Address find_environ(const Memory& memory) {
  const auto own_address = reinterpret_cast<Address>(&environ);
  Dl_info symbol{};
  if (::dladdr(&environ, &symbol) == 0) return own_address;  // A static executable.
  const Memory own{process_id()};
  const MappedRange* module = own.mapping_at(reinterpret_cast<Address>(symbol.dli_fbase));
  if (module == nullptr) return 0;
  const auto same = std::ranges::find(memory.mappings(), module->name, &MappedRange::name);
  if (same == memory.mappings().end()) return 0;
  return same->range.begin + (own_address - module->range.begin);
}

constexpr std::size_t word_size = sizeof(std::uint64_t);

std::uint64_t word_at(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, word_size);
  return word;
}

std::uint16_t short_hash(std::uint64_t word) {
  return static_cast<std::uint16_t>(word * 0x9e3779b97f4a7c15U >> 48U);
}

}  // namespace

void EnvironmentEraser::Pieces::add(std::string_view text) {
  for (; text.size() >= word_size; text.remove_prefix(1)) {
    words_.insert(word_at(text.data()));
    may_hold_.set(short_hash(word_at(text.data())));
  }
}

void EnvironmentEraser::Pieces::erase(std::span<char> bytes) const {
  if (words_.empty()) return;
  for (; bytes.size() >= word_size; bytes = bytes.subspan(word_size)) {
    const std::uint64_t word = word_at(bytes.data());
    if (may_hold_[short_hash(word)] && words_.contains(word)) {
      std::ranges::fill(bytes.first(word_size), 0);
    }
  }
}

EnvironmentEraser::EnvironmentEraser(const Memory& memory) {
  const Range block = initial_block(memory);
  originals_.push_back(block);
  const std::string initial = read_file(memory.proc_path("environ"));
  for (std::size_t at = 0; at < initial.size();) {
    const std::string_view entry = &initial[at];
    remember(entry);
    at += entry.size() + 1;
  }

  const Address array = memory.read<Address>(find_environ(memory)).value_or(0);
  for (std::size_t index = 0; index < most_entries; ++index) {
    const Address at = memory.read<Address>(array + index * sizeof(Address)).value_or(0);
    if (at == 0) break;
    if (block.contains(at)) continue;
    const std::string entry = memory.read_string(at, longest_sought);
    originals_.push_back({at, at + entry.size()});
    remember(entry);
  }
  originals_ = merge(std::move(originals_));
}

void EnvironmentEraser::remember(std::string_view text) {
  const std::size_t name_size = text.find('=');
  if (text.size() < shortest_sought || name_size == 0 || name_size >= text.size() - 1) return;
  entries_[static_cast<unsigned char>(text[name_size - 1])].push_back(
      {std::string{text}, name_size});
  const std::string_view value = text.substr(name_size + 1);
  if (is_secret(std::string{text.substr(0, name_size)}, value)) {
    secrets_.emplace(value);
    of_secrets_.add(value);
  }
  of_entries_.add(text);
  longest_entry_ = std::max(longest_entry_, text.size());
}

void EnvironmentEraser::erase(Address address, std::span<char> bytes) const {
  erase_entries(bytes);
  erase_secrets(bytes);
  of_secrets_.erase(bytes.subspan(std::min<std::size_t>(-address % word_size, bytes.size())));
  const Address end = address + bytes.size();
  for (const Range& original : originals_) {
    const Range part{std::max(original.begin, address), std::min(original.end, end)};
    if (part.begin < part.end)
      std::ranges::fill(bytes.subspan(part.begin - address, part.size()), 0);
  }
}

void EnvironmentEraser::erase_registers(std::span<char> registers) const {
  erase_secrets(registers);
  of_entries_.erase(registers);
}

void EnvironmentEraser::erase_entries(std::span<char> bytes) const {
  const std::string_view text{bytes.data(), bytes.size()};
  for (std::size_t sign = 0; (sign = text.find('=', sign + 1)) != std::string_view::npos;) {
    // One name may end another, so the longest match decides.
    std::span<char> copy;
    for (const Entry& entry : entries_[static_cast<unsigned char>(text[sign - 1])]) {
      if (entry.name_size <= sign && entry.text.size() > copy.size() &&
          text.substr(sign - entry.name_size).starts_with(entry.text)) {
        copy = bytes.subspan(sign - entry.name_size, entry.text.size());
      }
    }
    std::ranges::fill(copy, 0);
  }
}

void EnvironmentEraser::erase_secrets(std::span<char> bytes) const {
  for (const std::string& secret : secrets_) {
    for (std::span<char> rest = bytes; rest.size() >= secret.size();) {
      void* copy = ::memmem(rest.data(), rest.size(), secret.data(), secret.size());
      if (copy == nullptr) break;
      rest = rest.subspan(static_cast<char*>(copy) - rest.data());
      std::ranges::fill(rest.first(secret.size()), 0);
    }
  }
}

}  // namespace proctor::os
