#include <utf8.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <proctor/guid.hpp>
#include <string>

#include "os/system.hpp"

namespace proctor {
namespace {

constexpr std::size_t guid_text_size = 36;

constexpr bool is_dash_position(std::size_t at) {
  return at == 8 || at == 13 || at == 18 || at == 23;
}

constexpr auto hex_pairs = [] {
  constexpr std::string_view digits = "0123456789abcdef";
  std::array<std::array<char, 2>, 256> pairs{};
  for (std::size_t byte = 0; byte < pairs.size(); ++byte) {
    pairs[byte] = {digits[byte / 16], digits[byte % 16]};
  }
  return pairs;
}();

std::uint64_t reverse_bytes(std::uint64_t value, unsigned first_bit, unsigned count) {
  std::uint64_t reversed = 0;
  for (unsigned byte = 0; byte < count; ++byte) {
    reversed = reversed << 8U | (value >> (first_bit + 8 * byte) & 0xffU);
  }
  return reversed << first_bit;
}

std::u16string to_utf16(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
    return {text.begin(), text.end()};
  }
  std::u16string units;
  if (utf8::is_valid(text.begin(), text.end())) {
    utf8::utf8to16(text.begin(), text.end(), std::back_inserter(units));
  } else {
    // Lone surrogates, which no valid name has, keep such names apart from all others.
    for (const unsigned char byte : text) units += static_cast<char16_t>(0xdc00U + byte);
  }
  return units;
}

}  // namespace

inline namespace PROCTOR_ABI {

std::optional<Guid> Guid::parse(std::string_view text) {
  if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
  if (text.size() != guid_text_size) return std::nullopt;
  Guid guid;
  for (std::size_t at = 0; at < guid_text_size; ++at) {
    unsigned digit = 0;
    if (is_dash_position(at)) {
      if (text[at] != '-') return std::nullopt;
    } else if (std::from_chars(&text[at], &text[at] + 1, digit, 16).ec == std::errc{}) {
      std::uint64_t& half = at < 18 ? guid.high : guid.low;
      half = half << 4U | digit;
    } else {
      return std::nullopt;
    }
  }
  return guid;
}

Guid Guid::random() {
  // Version 4, variant 1.
  return {.high = (os::random_number() & ~0xf000ULL) | 0x4000U,
          .low = os::random_number() >> 2U | 1ULL << 63U};
}

Guid Guid::of_test(std::string_view uid) {
  if (const auto guid = parse(uid)) return *guid;
  const std::u16string units = to_utf16(uid);
  const XXH128_hash_t hash = XXH3_128bits(units.data(), units.size() * sizeof(char16_t));
  // .NET reads the first three groups of the digest as little-endian numbers.
  return {.high = reverse_bytes(hash.high64, 32, 4) | reverse_bytes(hash.high64, 16, 2) |
                  reverse_bytes(hash.high64, 0, 2),
          .low = hash.low64};
}

Guid Guid::sibling(std::uint64_t index) const { return {.high = high, .low = low ^ (index + 1)}; }

GuidText::GuidText(Guid guid) {
  constexpr std::array<std::size_t, 16> positions{0,  2,  4,  6,  9,  11, 14, 16,
                                                  19, 21, 24, 26, 28, 30, 32, 34};
  characters_.fill('-');
  for (std::size_t byte = 0; byte < 8; ++byte) {
    const std::size_t shift = 56 - 8 * byte;
    std::memcpy(&characters_[positions[byte]], hex_pairs[guid.high >> shift & 0xffU].data(), 2);
    std::memcpy(&characters_[positions[byte + 8]], hex_pairs[guid.low >> shift & 0xffU].data(), 2);
  }
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
