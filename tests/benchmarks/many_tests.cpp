// TESTS empty tests. With NOISY, each prints a line and every tenth fails. With REGISTER_ONLY, the
// process ends as soon as GoogleTest knows them.
#include <cstdio>

#include "programs/generated.hpp"

namespace {

void noisy_test() {
  static int number = 0;
  std::printf("step %d of the <noisy> run: \"all\" is well & nothing has been lost\n", ++number);
  EXPECT_NE(number % 10, 0) << "in test " << number;
}

const bool registered = [] {
  add_instant_tests("TESTS", variable("NOISY").empty() ? +[] {} : noisy_test);
  if (!variable("REGISTER_ONLY").empty()) std::_Exit(0);
  return true;
}();

}  // namespace
