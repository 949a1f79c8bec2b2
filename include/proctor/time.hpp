#pragma once

#include <chrono>
#include <proctor/version.hpp>

namespace proctor {
inline namespace PROCTOR_ABI {

using Duration = std::chrono::nanoseconds;
using TimePoint = std::chrono::time_point<std::chrono::system_clock, Duration>;

}  // namespace PROCTOR_ABI
}  // namespace proctor
