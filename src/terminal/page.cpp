#include "terminal/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "terminal/inert_text.hpp"

namespace proctor {
namespace {

constexpr std::array<std::string_view, 5> colour_sequences{"\x1b[31m", "\x1b[32m", "\x1b[33m",
                                                           "\x1b[36m", "\x1b[90m"};
constexpr std::string_view no_colour = "\x1b[m";

/// The length of the sequence at the start of `text`, if it only sets colours; else 0.
std::size_t colour_sequence_length(std::string_view text) {
  if (!text.starts_with("\x1b[")) return 0;
  const std::size_t end = text.find_first_not_of("0123456789;", 2);
  return end != std::string_view::npos && text[end] == 'm' ? end + 1 : 0;
}

/// Returns whether the line set a colour.
bool append_with_colours(std::string& text, std::string_view line) {
  InertLine inert{text, Tabs::kept};
  bool set_colour = false;
  for (std::size_t at = 0; (at = line.find('\x1b', at)) != std::string_view::npos;) {
    const std::size_t length = colour_sequence_length(line.substr(at));
    if (length == 0) {
      ++at;
      continue;
    }
    inert.append(line.substr(0, at));
    text += line.substr(at, length);
    line.remove_prefix(at + length);
    at = 0;
    set_colour = true;
  }
  inert.append(line);
  return set_colour;
}

bool ends_line(char byte) { return byte == '\n' || byte == '\r'; }

}  // namespace

Page& Page::operator<<(std::size_t number) {
  const fmt::format_int digits{number};
  return *this << std::string_view{digits.data(), digits.size()};
}

Page& Page::operator<<(Duration duration) {
  const auto milliseconds = static_cast<std::size_t>(
      std::chrono::floor<std::chrono::milliseconds>(std::max(duration, Duration{})).count());
  if (milliseconds < 1000) return *this << milliseconds << "ms";
  return *this << fmt::format("{} {:03}ms", whole_seconds(duration), milliseconds % 1000);
}

Page& Page::operator<<(Inline text) {
  InertLine{text_, Tabs::spelt_out}.append(text.bytes);
  return *this;
}

Page& Page::operator<<(Lines text) {
  bool set_colour = false;
  for (std::string_view rest = text.bytes; !rest.empty();) {
    const std::string_view line{rest.begin(), std::ranges::find_if(rest, ends_line)};
    rest.remove_prefix(line.size());
    if (rest.starts_with('\r')) rest.remove_prefix(1);
    if (rest.starts_with('\n')) rest.remove_prefix(1);

    if (!line.empty()) text_.append(text.indent, ' ');
    if (has_colour_) {
      set_colour |= append_with_colours(text_, line);
    } else {
      InertLine{text_, Tabs::kept}.append(line);
    }
    if (set_colour && rest.empty()) text_ += no_colour;
    text_ += '\n';
  }
  return *this;
}

Page& Page::operator<<(Painted text) {
  if (!has_colour_) return *this << Inline{text.bytes};
  return *this << colour_sequences[static_cast<std::size_t>(text.colour)] << Inline{text.bytes}
               << no_colour;
}

std::string inline_text(std::string_view bytes) {
  std::string text;
  InertLine{text, Tabs::spelt_out}.append(bytes);
  return text;
}

std::string whole_seconds(Duration duration) {
  const auto seconds =
      std::chrono::floor<std::chrono::seconds>(std::max(duration, Duration{})).count();
  if (seconds < 60) return fmt::format("{}s", seconds);
  if (seconds < 3600) return fmt::format("{}m {:02}s", seconds / 60, seconds % 60);
  return fmt::format("{}h {:02}m {:02}s", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string describe_target(const Executable& executable) {
  return fmt::format("({}|{})", executable.compiler, executable.architecture);
}

}  // namespace proctor
