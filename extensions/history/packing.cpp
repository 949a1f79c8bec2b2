// Numbers are LEB128. An entry is `slot * 2 + starts_run`; then, if it starts a run, the change in
// time (zigzag), four bytes of tag and the origin; then `microseconds * 4 + ending`.
#include "packing.hpp"

#include <xxhash.h>

#include <stdexcept>

namespace proctor::history {
namespace {

class Packer {
 public:
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) bytes_ += static_cast<char>(value | 0x80U);
    bytes_ += static_cast<char>(value);
  }
  void word(std::uint32_t value) {
    for (unsigned shift = 0; shift < 32; shift += 8) bytes_ += static_cast<char>(value >> shift);
  }
  void text(std::string_view value) {
    number(value.size());
    bytes_ += value;
  }
  std::string seal() {
    word(static_cast<std::uint32_t>(stable_hash(bytes_)));
    return std::move(bytes_);
  }

 private:
  std::string bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view blob) : rest_{blob} {
    const std::string_view content = take(blob.size() - sizeof(std::uint32_t));
    if (word() != static_cast<std::uint32_t>(stable_hash(content))) refuse();
    rest_ = content;
  }

  [[nodiscard]] bool has_more() const { return !rest_.empty(); }
  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1).front());
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    refuse();
  }
  std::uint32_t word() {
    std::uint32_t value = 0;
    for (const unsigned char byte : take(sizeof value)) {
      value = value >> 8U | std::uint32_t{byte} << 24U;
    }
    return value;
  }
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) refuse();
    const std::string_view bytes{rest_.data(), size};
    rest_.remove_prefix(size);
    return bytes;
  }

 private:
  [[noreturn]] static void refuse() { throw std::runtime_error{"a record in it is damaged"}; }

  std::string_view rest_;
};

}  // namespace

std::string pack_entries(std::span<const Entry> entries) {
  Packer packer;
  Entry last{.origin = -1};
  for (const Entry& entry : entries) {
    const std::int64_t step = entry.time_ms - last.time_ms;
    const bool starts_run = step != 0 || entry.tag != last.tag || entry.origin != last.origin;
    packer.number(std::uint64_t{entry.slot} * 2 + (starts_run ? 1 : 0));
    if (starts_run) {
      packer.number(step >= 0 ? step * 2 : -step * 2 - 1);
      packer.word(entry.tag);
      packer.number(entry.origin);
    }
    packer.number(entry.microseconds * 4 + static_cast<int>(entry.ending));
    last = entry;
  }
  return packer.seal();
}

void unpack_entries(std::string_view blob, std::vector<Entry>& entries) {
  Entry entry;
  for (Unpacker unpacker{blob}; unpacker.has_more(); entries.push_back(entry)) {
    const std::uint64_t head = unpacker.number();
    entry.slot = static_cast<std::uint32_t>(head / 2);
    if (head % 2 == 1) {
      const std::uint64_t step = unpacker.number();
      entry.time_ms =
          static_cast<std::int64_t>(entry.time_ms + (step % 2 == 0 ? step / 2 : ~(step / 2)));
      entry.tag = unpacker.word();
      entry.origin = static_cast<std::int64_t>(unpacker.number());
    }
    const std::uint64_t tail = unpacker.number();
    entry.microseconds = static_cast<std::int64_t>(tail / 4);
    entry.ending = static_cast<Ending>(tail % 4);
  }
}

std::string pack_uids(std::span<const std::string_view> uids) {
  Packer packer;
  for (const std::string_view uid : uids) packer.text(uid);
  return packer.seal();
}

std::vector<std::string_view> unpack_uids(std::string_view blob) {
  std::vector<std::string_view> uids;
  for (Unpacker unpacker{blob}; unpacker.has_more();)
    uids.push_back(unpacker.take(unpacker.number()));
  return uids;
}

std::uint64_t stable_hash(std::string_view text, std::uint64_t seed) {
  return XXH64(text.data(), text.size(), seed);
}

}  // namespace proctor::history
