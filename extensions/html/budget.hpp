#pragma once

#include <algorithm>
#include <cstddef>

namespace proctor::html {

/// How many more bytes of one kind the page may hold. The item that exhausts it still fits.
class Budget {
 public:
  explicit Budget(std::size_t bytes) : left_{bytes} {}

  [[nodiscard]] bool is_spent() const { return left_ == 0; }

  void spend(std::size_t bytes) {
    constexpr std::size_t json_around = 32;
    left_ -= std::min(left_, bytes + json_around);
  }

 private:
  std::size_t left_;
};

}  // namespace proctor::html
