#include "journal/layout.hpp"

#include <xxhash.h>

namespace proctor::journal {

std::uint32_t checksum(std::string_view record, std::uint64_t offset) noexcept {
  return static_cast<std::uint32_t>(XXH3_64bits(record.data(), record.size()) ^ offset);
}

}  // namespace proctor::journal
