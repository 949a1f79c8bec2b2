#include "exit_check.hpp"

#include <proctor/framework.hpp>

// By their linker names and weak, because the program may not link GoogleMock.
extern "C" {
void proctor_allow_leak(const void* mock) __asm__("_ZN7testing4Mock9AllowLeakEPKv")
    __attribute__((weak));
void proctor_register_mock(const void* mock, const char* file, int line) __asm__(
    "_ZN7testing4Mock31RegisterUseByOnCallOrExpectCallEPKvPKci") __attribute__((weak));
}

namespace proctor::gtest {
namespace {

// This library is linked after the tests and, usually, before GoogleMock. Static objects are
// destroyed in the opposite order: GoogleMock's check, this fence, then the tests' own.
[[maybe_unused]] const bool has_fence = (place_exit_fence(), true);

}  // namespace

Provocation leak_a_mock() noexcept {
  if (proctor_allow_leak == nullptr && proctor_register_mock == nullptr) return nullptr;
  return [] {
    static const int mock = 0;
    if (proctor_register_mock != nullptr) proctor_register_mock(&mock, __FILE__, __LINE__);
  };
}

}  // namespace proctor::gtest
