#pragma once

#include <proctor/result.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace proctor {

/// Picks out of a stream the lines in which sanitizers report errors, wherever it is cut later.
class SanitizerWatch {
 public:
  void read(std::string_view bytes);
  [[nodiscard]] bool has_reports() const { return !reports_.empty(); }
  [[nodiscard]] std::vector<Failure> take_reports() { return std::exchange(reports_, {}); }

 private:
  void search(std::string_view lines);

  std::string unfinished_line_;
  std::vector<Failure> reports_;
};

}  // namespace proctor
