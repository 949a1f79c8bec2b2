#include "settings/spelling.hpp"

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <proctor/output.hpp>

namespace proctor {
namespace {

constexpr std::size_t longest_name = 63;

bool same_letter(char left, char right) {
  const auto fold = [](char letter) { return letter == '_' ? '-' : lower_case(letter); };
  return fold(left) == fold(right);
}

/// The optimal string alignment distance.
std::size_t steps_between(std::string_view from, std::string_view to) {
  std::array<std::array<std::size_t, longest_name + 1>, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replace = above[j - 1] + (same_letter(from[i - 1], to[j - 1]) ? 0 : 1);
      row[j] = std::min({replace, above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && same_letter(from[i - 1], to[j - 2]) &&
          same_letter(from[i - 2], to[j - 1])) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
    }
  }
  return rows[from.size() % 3][to.size()];
}

bool starts_a_word_of(std::string_view name, std::string_view part) {
  for (std::size_t at = 0; part.size() >= 3 && at < name.size(); ++at) {
    const bool is_word_start = at == 0 || same_letter(name[at - 1], '-');
    if (is_word_start && starts_with_word(name.substr(at), part)) return true;
  }
  return false;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) letter = lower_case(letter);
  return lower;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  if (text.empty()) return parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t limit = 200;
  std::string shown;
  for (const char letter : text.substr(0, limit)) {
    if (static_cast<unsigned char>(letter) < ' ') {
      shown += fmt::format("\\x{:02x}", static_cast<int>(letter));
    } else {
      shown += letter;
    }
  }
  return fmt::format("'{}{}'", plain_text(shown), text.size() > limit ? "..." : "");
}

void NearestSpelling::consider(std::string_view candidate) {
  if (mistaken_.size() > longest_name || candidate.size() > longest_name) return;
  const std::size_t steps = steps_between(mistaken_, candidate);
  const bool is_typo = steps <= std::max<std::size_t>(1, candidate.size() / 3);
  if (!is_typo && !starts_a_word_of(candidate, mistaken_)) return;
  if (best_.empty() || (is_typo == is_typo_ ? steps < steps_ : is_typo)) {
    best_ = candidate;
    steps_ = steps;
    is_typo_ = is_typo;
  }
}

std::string NearestSpelling::suggestion(std::string_view prefix) const {
  return best_.empty() ? std::string{} : fmt::format("; did you mean {}{}?", prefix, best_);
}

}  // namespace proctor
