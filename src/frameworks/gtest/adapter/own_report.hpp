#pragma once

#include <proctor/framework.hpp>

namespace proctor::gtest {

/// If GoogleTest is going to write a `--gtest_output` file, tells the controller where, and
/// replaces what an earlier run left there. Call before the first test. Returns whether it is.
[[nodiscard]] bool announce_own_report(Host& host);

}  // namespace proctor::gtest
