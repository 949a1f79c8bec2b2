#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace proctor::cli {

/// A report that cannot be read. The message starts with `FILE:LINE:COLUMN`.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file that is something other than a test report.
class NotAReport : public InputError {
 public:
  using InputError::InputError;
};

/// Results in a format that is not read, among which is a failure.
class UnreadFailure : public NotAReport {
 public:
  using NotAReport::NotAReport;
};

/// The text of a file, in UTF-8 if it had a byte order mark.
class Source {
 public:
  explicit Source(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  /// `FILE:LINE:COLUMN: message`, for the byte at `offset`.
  [[nodiscard]] std::string at(std::size_t offset, std::string_view message) const;

 private:
  std::filesystem::path path_;
  std::string text_;
};

}  // namespace proctor::cli
