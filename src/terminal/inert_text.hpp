#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace proctor {

enum class Tabs : std::uint8_t { kept, spelt_out };

/// Appends one line, in any number of pieces, so that whatever reads the console takes it as text.
/// Terminal sequences are dropped, other control characters are spelt out, and a backslash breaks
/// up what a CI service or CTest would obey: `\::error::`, `##\[error]`, `[  SKIPPED \]`.
class InertLine {
 public:
  InertLine(std::string& text, Tabs tabs) : text_{text}, tabs_{tabs} {}

  void append(std::string_view bytes);

 private:
  /// How much of a command has been seen.
  enum class Seen : std::uint8_t { blanks, colon, nothing, hash, hashes };

  void append_plain(std::string_view plain);
  void append_ascii(char byte);
  void spell_out(unsigned char code);

  std::string& text_;
  Tabs tabs_;
  Seen seen_ = Seen::blanks;
};

}  // namespace proctor
