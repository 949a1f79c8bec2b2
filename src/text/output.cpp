#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <proctor/output.hpp>

namespace proctor {
namespace {

constexpr std::size_t buffer_size = 128 << 10;

/// Marks the bytes that cannot be copied as they are.
using ByteSet = std::array<bool, 256>;

constexpr ByteSet controls_and(std::string_view special, std::string_view allowed) {
  ByteSet set{};
  for (std::size_t byte = 0; byte < set.size(); ++byte) set[byte] = byte < 0x20 || byte >= 0x80;
  for (const unsigned char byte : special) set[byte] = true;
  for (const unsigned char byte : allowed) set[byte] = false;
  return set;
}

constexpr ByteSet xml_text_bytes = controls_and("<>&", "\t\n");
constexpr ByteSet xml_attribute_bytes = controls_and("<>&\"", "");
constexpr ByteSet json_bytes = controls_and("\"\\", "");
constexpr ByteSet script_bytes = controls_and("\"\\<", "");

std::size_t safe_length(std::string_view text, const ByteSet& unsafe) {
  std::size_t length = 0;
  while (length < text.size() && !unsafe[static_cast<unsigned char>(text[length])]) ++length;
  return length;
}

void spell_out(Output& output, unsigned code) { output << fmt::format("\\u{:04x}", code); }

/// Each `escape` writes the start of `text` and returns how many bytes it took.
std::size_t escape_xml(Output& output, std::string_view text) {
  const auto byte = static_cast<unsigned char>(text[0]);
  if (text.starts_with("\xef\xbf\xbe") || text.starts_with("\xef\xbf\xbf")) {
    spell_out(output, text[2] == '\xbe' ? 0xfffe : 0xffff);
    return 3;
  }
  switch (byte) {
    case '<':
      output << "&lt;";
      break;
    case '>':
      output << "&gt;";
      break;
    case '&':
      output << "&amp;";
      break;
    case '"':
      output << "&quot;";
      break;
    case '\t':
    case '\n':
    case '\r':
      output << "&#" << int{byte} << ";";
      break;
    default:
      if (byte < 0x20) {
        spell_out(output, byte);
      } else {
        output << text.substr(0, 1);
      }
  }
  return 1;
}

std::size_t escape_json(Output& output, std::string_view text) {
  const auto byte = static_cast<unsigned char>(text[0]);
  if (byte == '\n') {
    output << "\\n";
  } else if (byte < 0x20) {
    spell_out(output, byte);
  } else {
    output << (byte < 0x80 ? "\\" : "") << text.substr(0, 1);
  }
  return 1;
}

std::size_t escape_script(Output& output, std::string_view text) {
  if (text[0] != '<') return escape_json(output, text);
  output << "\\u003c";
  return 1;
}

template <class Escape>
Output& write_escaped(Output& output, std::string_view bytes, const ByteSet& unsafe,
                      Escape escape) {
  std::string cleaned;
  for (bool is_clean = false;;) {
    const std::size_t length = safe_length(bytes, unsafe);
    output << bytes.substr(0, length);
    bytes.remove_prefix(length);
    if (bytes.empty()) return output;
    if (!is_clean && (bytes[0] == '\x1b' || static_cast<unsigned char>(bytes[0]) >= 0x80)) {
      cleaned = plain_text(bytes);
      bytes = cleaned;
      is_clean = true;
    } else {
      bytes.remove_prefix(escape(output, bytes));
    }
  }
}

}  // namespace

Output::Output(Sink sink)
    : sink_{std::move(sink)},
      buffer_{std::make_unique_for_overwrite<char[]>(buffer_size)},
      next_{buffer_.get()},
      end_{next_ + buffer_size} {}

void Output::flush() {
  const std::string_view buffered{buffer_.get(), next_};
  next_ = buffer_.get();
  if (!buffered.empty()) sink_(buffered);
}

Output& Output::overflow(std::string_view text) {
  // Whole buffers keep the writes aligned to pages, which file systems handle fastest.
  while (text.size() > static_cast<std::size_t>(end_ - next_)) {
    const auto room = static_cast<std::size_t>(end_ - next_);
    *this << text.substr(0, room);
    text.remove_prefix(room);
    flush();
  }
  return *this << text;
}

Output& Output::operator<<(std::int64_t number) {
  const fmt::format_int digits{number};
  return *this << std::string_view{digits.data(), digits.size()};
}

Output& Output::operator<<(std::uint64_t number) {
  const fmt::format_int digits{number};
  return *this << std::string_view{digits.data(), digits.size()};
}

Output& Output::operator<<(XmlText text) {
  return write_escaped(*this, text.bytes, xml_text_bytes, escape_xml);
}

Output& Output::operator<<(XmlAttribute text) {
  return write_escaped(*this, text.bytes, xml_attribute_bytes, escape_xml);
}

Output& Output::operator<<(JsonString text) {
  return write_escaped(*this << "\"", text.bytes, json_bytes, escape_json) << "\"";
}

Output& Output::operator<<(Seconds seconds) {
  const std::int64_t count = std::max<std::int64_t>(seconds.duration.count() / 1'000'000, 0);
  const fmt::format_int fraction{1000 + count % 1000};
  return *this << count / 1000 << "." << std::string_view{fraction.data() + 1, 3};
}

Output& Output::operator<<(ScriptString text) {
  *this << "\"";
  // Apart from its escape character, a colour sequence is ordinary text.
  for (std::size_t at = 0; (at = text.bytes.find('\x1b')) != std::string_view::npos;) {
    write_escaped(*this, text.bytes.substr(0, at), script_bytes, escape_script) << "\\u001b";
    text.bytes.remove_prefix(at + 1);
  }
  return write_escaped(*this, text.bytes, script_bytes, escape_script) << "\"";
}

Output& Output::operator<<(Timestamp timestamp) {
  const auto second = std::chrono::floor<std::chrono::seconds>(timestamp.time);
  if (second.time_since_epoch().count() != formatted_second_) {
    formatted_second_ = second.time_since_epoch().count();
    // Calendar arithmetic, because gmtime first reads the time zone's file.
    const auto day = std::chrono::floor<std::chrono::days>(second);
    const std::chrono::year_month_day date{day};
    const std::chrono::hh_mm_ss time{second - day};
    formatted_time_ = fmt::format(
        "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.", int{date.year()}, unsigned{date.month()},
        unsigned{date.day()}, time.hours().count(), time.minutes().count(), time.seconds().count());
  }
  // The leading 1 pads the seven digits.
  const fmt::format_int ticks{10'000'000 + (timestamp.time - second).count() / 100};
  return *this << formatted_time_ << std::string_view{ticks.data() + 1, 7} << "+00:00";
}

}  // namespace proctor
