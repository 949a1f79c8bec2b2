#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace proctor {

enum class Tabs : std::uint8_t { kept, spelt_out };

/// Follows the console a byte at a time, as a CI agent that looks for commands does.
class CommandWatch {
 public:
  /// Whether `byte` is the second colon at the start of a line, or the bracket of `##NAME[`.
  [[nodiscard]] bool opens_command(char byte);
  /// Whether only `#` or a line break can lead to a command from here.
  [[nodiscard]] bool is_idle() const { return seen_ == Seen::nothing; }

 private:
  /// How much of a command has been seen.
  enum class Seen : std::uint8_t { blanks, colon, nothing, hash, hashes };
  Seen seen_ = Seen::blanks;
};

/// The next piece of a stream, unchanged but for a backslash in each command: `:\:`, `##\[`.
[[nodiscard]] std::string break_up_commands(std::string_view bytes, CommandWatch& watch);

/// Appends one line, in any number of pieces, so that whatever reads the console takes it as text.
/// Terminal sequences are dropped, other control characters are spelt out, and a backslash breaks
/// up what a CI service or CTest would obey: `\::error::`, `##\[error]`, `[  SKIPPED \]`.
class InertLine {
 public:
  InertLine(std::string& text, Tabs tabs) : text_{text}, tabs_{tabs} {}

  void append(std::string_view bytes);

 private:
  void append_plain(std::string_view plain);
  void append_ascii(char byte);
  void spell_out(unsigned char code);

  std::string& text_;
  Tabs tabs_;
  CommandWatch watch_;
};

}  // namespace proctor
