#include "cli/readers/source.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <limits>

#include "os/file_status.hpp"

namespace proctor::cli {
namespace {

std::u16string utf16_units(std::string_view bytes, bool is_big_endian) {
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t index = 0; index < units.size(); ++index) {
    const auto first = static_cast<unsigned char>(bytes[2 * index]);
    const auto second = static_cast<unsigned char>(bytes[2 * index + 1]);
    units[index] = static_cast<char16_t>(is_big_endian ? first << 8 | second : second << 8 | first);
  }
  return units;
}

}  // namespace

Source::Source(std::filesystem::path path) : path_{std::move(path)} {
  std::string bytes = os::read_up_to(os::open_to_read(path_).get(),
                                     std::numeric_limits<std::ptrdiff_t>::max(), path_.native());
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    const std::u16string units = utf16_units(bytes, bytes.starts_with('\xfe'));
    try {
      utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text_));
    } catch (const utf8::exception&) {
      throw InputError{at(text_.size(), "invalid UTF-16")};
    }
  } else {
    text_ = std::move(bytes);
  }
  if (text_.starts_with("\xef\xbb\xbf")) text_.erase(0, 3);
}

std::string Source::at(std::size_t offset, std::string_view message) const {
  const std::string_view before = text().substr(0, offset);
  const auto starts_character = [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; };
  return fmt::format(
      "{}:{}:{}: {}", path_.string(), std::ranges::count(before, '\n') + 1,
      std::ranges::count_if(before.substr(before.rfind('\n') + 1), starts_character) + 1, message);
}

}  // namespace proctor::cli
