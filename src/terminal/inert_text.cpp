#include "terminal/inert_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/output.hpp>

namespace proctor {
namespace {

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
bool is_control(char byte) { return is_ascii(byte) && (byte < ' ' || byte == '\x7f'); }
bool is_letter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
bool is_ordinary(char byte) {
  return is_ascii(byte) && !is_control(byte) && byte != '#' && byte != ']';
}

/// U+0080 to U+009F, which terminals also obey.
bool starts_with_c1_control(std::string_view utf8) {
  return utf8[0] == '\xc2' && static_cast<unsigned char>(utf8[1]) < 0xa0;
}

}  // namespace

bool CommandWatch::opens_command(char byte) {
  const bool opens =
      (seen_ == Seen::colon && byte == ':') || (seen_ == Seen::hashes && byte == '[');
  if (byte == '\n' || byte == '\r') {
    seen_ = Seen::blanks;
  } else if (!is_ascii(byte) || (is_control(byte) && byte != '\t')) {
    return false;  // An agent may skip such a character as blank or invisible.
  } else if (byte == '#') {
    seen_ = seen_ == Seen::hash || seen_ == Seen::hashes ? Seen::hashes : Seen::hash;
  } else if (seen_ == Seen::blanks && byte == ':') {
    seen_ = Seen::colon;
  } else if (!(seen_ == Seen::blanks && (byte == ' ' || byte == '\t')) &&
             !(seen_ == Seen::hashes && is_letter(byte))) {
    seen_ = Seen::nothing;
  }
  return opens;
}

std::string break_up_commands(std::string_view bytes, CommandWatch& watch) {
  std::string text;
  for (const char byte : bytes) {
    if (watch.opens_command(byte)) text += '\\';
    text += byte;
  }
  return text;
}

void InertLine::append(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](char byte) { return is_ascii(byte) && byte != '\x1b'; })) {
    append_plain(bytes);
  } else {
    append_plain(plain_text(bytes));
  }
}

void InertLine::append_plain(std::string_view plain) {
  while (!plain.empty()) {
    std::size_t length = 1;
    if (watch_.is_idle() && is_ordinary(plain[0])) {
      length = std::ranges::find_if_not(plain, is_ordinary) - plain.begin();
      text_ += plain.substr(0, length);
    } else if (is_ascii(plain[0])) {
      append_ascii(plain[0]);
    } else if (starts_with_c1_control(plain)) {
      spell_out(plain[1]);
      length = 2;
    } else {
      text_ += plain[0];
    }
    plain.remove_prefix(length);
  }
}

void InertLine::append_ascii(char byte) {
  if (is_control(byte) && (byte != '\t' || tabs_ == Tabs::spelt_out)) return spell_out(byte);

  const bool opens_command = watch_.opens_command(byte);
  if (opens_command && byte == ':') {
    text_.insert(text_.rfind(':'), 1, '\\');
  } else if (opens_command || (byte == ']' && text_.ends_with("[  SKIPPED "))) {
    text_ += '\\';
  }
  text_ += byte;
}

void InertLine::spell_out(unsigned char code) {
  for (const char letter : fmt::format("\\u{:04x}", code)) append_ascii(letter);
}

}  // namespace proctor
