#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <functional>
#include <memory>
#include <proctor/result.hpp>
#include <proctor/version.hpp>
#include <string>
#include <string_view>

namespace proctor {
inline namespace PROCTOR_ABI {

// Any bytes, written so that the document stays valid: colour sequences are removed, and what is
// not UTF-8 becomes U+FFFD. In XML, a character that XML forbids is spelt out, as in `\u001b`.
struct XmlText {
  std::string_view bytes;
};
struct XmlAttribute {
  std::string_view bytes;
};
/// Written with its quotes.
struct JsonString {
  std::string_view bytes;
};
/// A `JsonString` that keeps its colour sequences and cannot end the `<script>` that holds it.
struct ScriptString {
  std::string_view bytes;
};

/// `1.250`
struct Seconds {
  Duration duration;
};

/// `2026-03-01T10:00:00.0000000+00:00`
struct Timestamp {
  TimePoint time;
};

/// A buffered stream for documents that are written a record at a time.
class Output {
 public:
  using Sink = std::function<void(std::string_view)>;
  explicit Output(Sink sink);

  Output& operator<<(std::string_view text) {
    if (text.size() > static_cast<std::size_t>(end_ - next_)) return overflow(text);
    if (!text.empty()) std::memcpy(next_, text.data(), text.size());
    next_ += text.size();
    return *this;
  }
  Output& operator<<(std::int64_t number);
  Output& operator<<(std::uint64_t number);
  Output& operator<<(int number) { return *this << std::int64_t{number}; }
  Output& operator<<(char) = delete;
  Output& operator<<(XmlText text);
  Output& operator<<(XmlAttribute text);
  Output& operator<<(JsonString text);
  Output& operator<<(Seconds seconds);
  Output& operator<<(ScriptString text);
  Output& operator<<(Timestamp timestamp);

  /// Hands what is buffered to the sink. The destructor does not.
  void flush();

 private:
  Output& overflow(std::string_view text);

  Sink sink_;
  std::unique_ptr<char[]> buffer_;
  char* next_;
  char* end_;
  std::int64_t formatted_second_ = -1;
  std::string formatted_time_;
};

/// What `Output` would write for `value`.
template <class Value>
[[nodiscard]] std::string rendered(const Value& value) {
  std::string text;
  Output output{[&](std::string_view bytes) { text += bytes; }};
  (output << value).flush();
  return text;
}

/// Creates or replaces `path`, and any missing folder. A reader sees the old file or the whole new
/// one. Throws `std::system_error`, naming the file and the cause.
void replace_file(const std::filesystem::path& path, const std::function<void(Output&)>& write);

/// Adds to the end of `path` what `compose` returns for the file's present size. Processes that do
/// this to one file take turns. Throws `std::system_error`.
void append_to_file(const std::filesystem::path& path,
                    const std::function<std::string(std::uint64_t size)>& compose);

/// Gives `from` the second name `to`, or copies it there with its permissions and holes.
/// Creates missing folders. Throws `std::system_error`.
void link_or_copy_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Valid UTF-8 without colour sequences.
[[nodiscard]] std::string plain_text(std::string_view bytes);

/// At most about `limit` bytes of `text`: its start and its end, cut between characters, around a
/// line that says how much is missing.
[[nodiscard]] std::string abridge(std::string_view text, std::size_t limit);

}  // namespace PROCTOR_ABI
}  // namespace proctor
