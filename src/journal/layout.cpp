#include "journal/layout.hpp"

#include <xxhash.h>

#include <cstring>

namespace proctor::journal {

std::uint32_t checksum(std::string_view record, std::uint64_t offset) noexcept {
  return static_cast<std::uint32_t>(XXH3_64bits(record.data(), record.size()) ^ offset);
}

std::string start_of_file(const std::array<char, 8>& magic) {
  std::string bytes(first_record, '\0');
  std::memcpy(bytes.data() + offsetof(Header, magic), magic.data(), magic.size());
  std::memcpy(bytes.data() + offsetof(Header, version), &format_version, sizeof format_version);
  return bytes;
}

void append_record(std::string& bytes, std::uint64_t offset, std::string_view record) {
  const std::size_t start = bytes.size();
  const Envelope envelope{static_cast<std::uint32_t>(record.size()),
                          checksum(record, offset + start)};
  bytes.append(reinterpret_cast<const char*>(&envelope), sizeof envelope).append(record);
  bytes.resize(start + space_for(record.size()));
}

}  // namespace proctor::journal
