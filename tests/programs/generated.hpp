#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <string_view>

/// Empty if unset. Variables tell the programs what to do.
inline std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// Registers a test under any name.
inline void add_test(const std::string& suite, const std::string& name, void (*body)()) {
  struct Generated : testing::Test {
    explicit Generated(void (*function)()) : body{function} {}
    void TestBody() override { body(); }
    void (*body)();
  };
  testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                        [body] { return new Generated{body}; });
}

/// Registers as many tests as the variable `name` says, in suites of 100.
inline int add_instant_tests(
    const char* name, void (*body)() = [] {}) {
  const int count = std::atoi(std::string{variable(name)}.c_str());
  for (int index = 0; index < count; ++index) {
    add_test("Suite" + std::to_string(index / 100), "Test" + std::to_string(index % 100), body);
  }
  return count;
}
