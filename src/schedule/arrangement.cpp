#include "schedule/arrangement.hpp"

#include <algorithm>
#include <tuple>

namespace proctor {

std::vector<std::uint32_t> starting_order(const WorkQueue& queue,
                                          const std::vector<Placing>& placings,
                                          bool longest_first) {
  // Below this, times are mostly noise. Tests of unknown length come between those and the rest.
  constexpr Duration telling = std::chrono::milliseconds{1};
  struct Unit {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    bool goes_first = false;
    Duration expected{};
  };
  std::vector<Unit> units;
  for (std::uint32_t test = 0; test < placings.size(); ++test) {
    if (test == 0 || !queue.belong_together(test - 1, test)) units.push_back({.begin = test});
    Unit& unit = units.back();
    unit.end = test + 1;
    if (placings[test].is_left_out) continue;
    unit.goes_first = unit.goes_first || placings[test].goes_first;
    const Duration expected = placings[test].expected.value_or(telling);
    if (longest_first && expected >= telling) unit.expected += expected;
  }
  std::ranges::stable_sort(units, std::greater{}, [](const Unit& unit) {
    return std::tuple{unit.goes_first, unit.expected};
  });
  std::vector<std::uint32_t> order;
  order.reserve(placings.size());
  for (const Unit& unit : units) {
    for (std::uint32_t test = unit.begin; test < unit.end; ++test) order.push_back(test);
  }
  return order;
}

}  // namespace proctor
