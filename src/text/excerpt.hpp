#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace proctor {

/// Keeps the start and the end of a text of any length, in bounded memory.
class Excerpt {
 public:
  explicit Excerpt(std::size_t limit) : half_{limit / 2} {}

  void append(std::string_view bytes);
  [[nodiscard]] bool empty() const { return size_ == 0; }
  /// The text, with a line in place of what was cut. Starts anew.
  [[nodiscard]] std::string take();

 private:
  std::size_t half_;
  std::uint64_t size_ = 0;
  std::string head_;
  std::string tail_;
};

}  // namespace proctor
