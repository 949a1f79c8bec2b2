// TESTS empty tests. With NOISY, each prints a line and every tenth fails. With UNEVEN, each
// computes for up to 100 ms. With BROKEN, every hundredth fails. With REGISTER_ONLY, the process
// ends as soon as GoogleTest knows them.
#include <cstdio>
#include <ctime>

#include "programs/generated.hpp"

namespace {

void noisy_test() {
  static int number = 0;
  std::printf("step %d of the <noisy> run: \"all\" is well & nothing has been lost\n", ++number);
  EXPECT_NE(number % 10, 0) << "in test " << number;
}

void broken_test() {
  static int number = 0;
  EXPECT_NE(++number % 100, 0);
}

void uneven_test() {
  const auto& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::size_t draw =
      std::hash<std::string>{}(std::string{test.test_suite_name()} + test.name()) % 100;
  // Most are short, and a few are a hundred times longer.
  const auto length = static_cast<std::clock_t>(1000 + draw * draw * draw * draw / 1000);
  for (const std::clock_t start = std::clock(); std::clock() - start < length;) continue;
}

const bool registered = [] {
  void (*body)() = [] {};
  if (!variable("NOISY").empty()) body = noisy_test;
  if (!variable("UNEVEN").empty()) body = uneven_test;
  if (!variable("BROKEN").empty()) body = broken_test;
  add_instant_tests("TESTS", body);
  if (!variable("REGISTER_ONLY").empty()) std::_Exit(0);
  return true;
}();

}  // namespace
