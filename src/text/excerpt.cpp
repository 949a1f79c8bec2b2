#include "text/excerpt.hpp"

#include <algorithm>
#include <proctor/output.hpp>

namespace proctor {
namespace {

constexpr std::size_t longest_character = 4;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

/// Drops the last character or colour sequence, if the cut may have split it.
std::string_view with_whole_end(std::string_view head) {
  const std::size_t escape = head.find_last_not_of("0123456789;[");
  if (escape != std::string_view::npos && head[escape] == '\x1b') return head.substr(0, escape);
  for (std::size_t back = 1; back <= std::min(longest_character, head.size()); ++back) {
    const char byte = head[head.size() - back];
    if (static_cast<unsigned char>(byte) < 0x80) break;
    if (!continues_character(byte)) return head.substr(0, head.size() - back);
  }
  return head;
}

/// The last `size` bytes, less the rest of a character or colour sequence that began before them.
std::string_view whole_end_of(std::string_view text, std::size_t size) {
  std::size_t start = text.size() - size;
  const std::size_t escape = text.substr(0, start).find_last_not_of("0123456789;[");
  if (escape != std::string_view::npos && text[escape] == '\x1b') {
    const std::size_t final = text.find_first_not_of("0123456789;[", start);
    if (final != std::string_view::npos) start = final + 1;
  }
  const std::size_t furthest = std::min(text.size(), start + longest_character - 1);
  while (start < furthest && continues_character(text[start])) ++start;
  return text.substr(start);
}

}  // namespace

void Excerpt::append(std::string_view bytes) {
  size_ += bytes.size();
  const std::size_t for_head = std::min(bytes.size(), half_ - head_.size());
  head_ += bytes.substr(0, for_head);
  bytes.remove_prefix(for_head);
  // Some bytes before the kept end stay, to tell where a sequence began.
  const std::size_t kept = half_ + 32;
  tail_ += bytes.substr(bytes.size() - std::min(bytes.size(), kept));
  if (tail_.size() > 2 * kept) tail_.erase(0, tail_.size() - kept);
}

std::string Excerpt::take() {
  std::string text;
  if (size_ <= 2 * half_) {
    text = head_ + tail_;
  } else {
    const std::string_view head = with_whole_end(head_);
    const std::string_view tail = whole_end_of(tail_, half_);
    text.append(head)
        .append("\n[... ")
        .append(std::to_string(size_ - head.size() - tail.size()))
        .append(" bytes cut ...]\n")
        .append(tail);
  }
  size_ = 0;
  head_.clear();
  tail_.clear();
  return text;
}

inline namespace PROCTOR_ABI {

std::string abridge(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string{text};
  Excerpt excerpt{limit};
  excerpt.append(text);
  return excerpt.take();
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
