#pragma once

#include <proctor/framework.hpp>

namespace proctor::gtest {

/// If GoogleTest is going to write a `--gtest_output` file, tells the controller where, and
/// replaces what an earlier run left there. Call before the first test. Returns whether it is.
[[nodiscard]] bool announce_own_report(Host& host);

/// Keeps the file that GoogleTest has just written from reading as passed while the process exits.
/// Call after the tests. With `is_still_needed`, the file stays until `main` has ended.
void hold_back_own_report(bool is_still_needed);

}  // namespace proctor::gtest
