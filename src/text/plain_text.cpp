#include <utf8.h>

#include <iterator>
#include <proctor/output.hpp>

namespace proctor {
namespace {

/// The length of the terminal sequence at the start of `text`, or 0 if there is no whole one.
std::size_t sequence_length(std::string_view text) {
  if (text.starts_with("\x1b[")) {
    std::size_t end = 2;
    while (end < text.size() && text[end] >= ' ' && text[end] <= '?') ++end;
    return end < text.size() && text[end] >= '@' && text[end] <= '~' ? end + 1 : 0;
  }
  if (text.starts_with("\x1b]")) {
    const std::size_t end = text.find_first_of("\a\x1b\n", 2);
    if (end == std::string_view::npos) return 0;
    if (text[end] == '\a') return end + 1;
    return text.substr(end).starts_with("\x1b\\") ? end + 2 : 0;
  }
  return text.starts_with("\x1b(B") ? 3 : 0;  // Part of `tput sgr0`.
}

}  // namespace

inline namespace PROCTOR_ABI {

std::string plain_text(std::string_view bytes) {
  std::string stripped;
  stripped.reserve(bytes.size() + 1);
  for (std::size_t at = 0; (at = bytes.find('\x1b')) != std::string_view::npos;) {
    const std::size_t length = sequence_length(bytes.substr(at));
    stripped += bytes.substr(0, length == 0 ? at + 1 : at);
    bytes.remove_prefix(at + std::max<std::size_t>(length, 1));
  }
  stripped += bytes;
  if (utf8::is_valid(stripped.begin(), stripped.end())) return stripped;

  // Some versions of the library throw at a character cut short by the end of the text.
  stripped += ' ';
  std::string valid;
  utf8::replace_invalid(stripped.begin(), stripped.end(), std::back_inserter(valid));
  valid.pop_back();
  return valid;
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
