#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {

// Letter case is ASCII's, whatever the locale.

[[nodiscard]] constexpr char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}
[[nodiscard]] std::string lower_case(std::string_view text);

[[nodiscard]] constexpr bool same_word(std::string_view left, std::string_view right) {
  return left.size() == right.size() &&
         std::equal(left.begin(), left.end(), right.begin(),
                    [](char a, char b) { return lower_case(a) == lower_case(b); });
}
[[nodiscard]] constexpr bool starts_with_word(std::string_view text, std::string_view start) {
  return same_word(text.substr(0, start.size()), start);
}
[[nodiscard]] constexpr bool ends_with_word(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && same_word(text.substr(text.size() - end.size()), end);
}

[[nodiscard]] constexpr bool is_space(char letter) {
  return letter == ' ' || (letter >= '\t' && letter <= '\r');
}
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// Empty text has no parts.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text,
                                                  std::string_view separator);

/// A user's text for a message: in quotes, on one line and of bounded length.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// Finds the valid spelling that is nearest to a mistaken one. A step is a letter that is added,
/// dropped, replaced or swapped with its neighbour; letter case and `_` for `-` cost nothing.
class NearestSpelling {
 public:
  explicit NearestSpelling(std::string_view mistaken) : mistaken_{mistaken} {}

  void consider(std::string_view candidate);

  /// Empty if no candidate is near enough to be worth suggesting.
  [[nodiscard]] std::string_view best() const { return best_; }
  [[nodiscard]] bool is_within(std::size_t steps) const {
    return !best_.empty() && steps_ <= steps;
  }
  /// "; did you mean PREFIXbest?", or nothing.
  [[nodiscard]] std::string suggestion(std::string_view prefix = {}) const;

 private:
  std::string_view mistaken_;
  std::string_view best_;
  std::size_t steps_ = 0;
  bool is_typo_ = false;
};

}  // namespace proctor
