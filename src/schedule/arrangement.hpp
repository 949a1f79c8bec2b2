#pragma once

#include <cstdint>
#include <proctor/policy.hpp>
#include <vector>

#include "schedule/work_queue.hpp"

namespace proctor {

/// The numbers of the tests in the order in which to start them. Tests that share a fixture or a
/// process stay together, and so does the framework's order among those that are placed alike.
[[nodiscard]] std::vector<std::uint32_t> starting_order(const WorkQueue& queue,
                                                        const std::vector<Placing>& placings,
                                                        bool longest_first);

}  // namespace proctor
