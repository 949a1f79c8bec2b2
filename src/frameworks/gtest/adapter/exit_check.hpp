#pragma once

namespace proctor::gtest {

using Provocation = void (*)();

/// Leaks a mock, so that GoogleMock ends the process with 1 at exit. Null without GoogleMock.
[[nodiscard]] Provocation leak_a_mock() noexcept;

}  // namespace proctor::gtest
