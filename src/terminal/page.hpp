#pragma once

#include <cstddef>
#include <cstdint>
#include <proctor/result.hpp>
#include <string>
#include <string_view>

namespace proctor {

enum class Colour : std::uint8_t { red, green, yellow, cyan, faint };

// Text from outside: any bytes. On a page it cannot control the terminal or command a CI service.

/// Stays on its line.
struct Inline {
  std::string_view bytes;
};
/// Whole lines, each indented. Their own colours stay if the page has colour.
struct Lines {
  std::string_view bytes;
  std::size_t indent = 0;
};

/// `Inline`, in a colour.
struct Painted {
  Colour colour;
  std::string_view bytes;
};

/// Collects text for the console.
class Page {
 public:
  explicit Page(bool has_colour = false) : has_colour_{has_colour} {}

  /// For Proctor's own words only.
  Page& operator<<(std::string_view words) {
    text_ += words;
    return *this;
  }
  Page& operator<<(std::size_t number);
  Page& operator<<(char) = delete;
  /// Such as `12ms` or `1m 02s 003ms`.
  Page& operator<<(Duration duration);
  Page& operator<<(Inline text);
  Page& operator<<(Lines text);
  Page& operator<<(Painted text);

  [[nodiscard]] bool has_colour() const { return has_colour_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  void clear() { text_.clear(); }

 private:
  bool has_colour_;
  std::string text_;
};

/// `bytes` as `Inline` shows them.
[[nodiscard]] std::string inline_text(std::string_view bytes);

/// Such as `7s` or `1h 02m 03s`.
[[nodiscard]] std::string whole_seconds(Duration duration);

/// Such as `(gcc12|x64)`.
[[nodiscard]] std::string describe_target(const Executable& executable);

}  // namespace proctor
