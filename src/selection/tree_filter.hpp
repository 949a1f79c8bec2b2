#pragma once

#include <memory>
#include <proctor/framework.hpp>
#include <string_view>

namespace proctor {

/// A `--treenode-filter`, over the path `/executable/namespace/suite/test`.
class TreeFilter {
 public:
  /// Throws `UsageError`, naming the position and the cause.
  explicit TreeFilter(std::string_view filter);

  [[nodiscard]] bool matches(std::string_view executable, const TestCase& test) const;

 private:
  struct Segments;
  std::shared_ptr<const Segments> segments_;
};

}  // namespace proctor
