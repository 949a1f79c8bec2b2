#pragma once

#include <cstddef>
#include <optional>
#include <proctor/result.hpp>
#include <vector>

namespace proctor {

/// Collects the failures of one test. Of a flood, it keeps the first ones and the last.
class FailureList {
 public:
  void add(Failure failure);
  [[nodiscard]] bool empty() const { return first_.empty(); }
  /// Appends them to `result`, and starts anew.
  void move_to(Result& result);

 private:
  std::vector<Failure> first_;
  std::size_t first_size_ = 0;
  std::optional<Failure> last_;
  std::size_t dropped_ = 0;
};

}  // namespace proctor
