#pragma once

#include <cstddef>
#include <proctor/framework.hpp>
#include <span>
#include <string>
#include <vector>

namespace proctor {

struct Renaming {
  std::size_t test = 0;
  std::string name{};
};

/// New names for the tests that share a uid: `name (file.cpp)`, then `name (file.cpp #2)`. They do
/// not depend on the order of linking or running, nor change when lines move.
[[nodiscard]] std::vector<Renaming> tell_apart(std::span<const TestCase> tests);

}  // namespace proctor
