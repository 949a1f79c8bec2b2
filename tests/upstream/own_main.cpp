// Makes the two changes that a user makes to a `main`, without editing it: the linker sends `main`
// and `RUN_ALL_TESTS()` here.

#include <proctor/gtest.hpp>

extern "C" {
int __real_main(int argc, char** argv);
int __real__ZN7testing8UnitTest3RunEv(void* tests);

int __wrap_main(int argc, char** argv) {
  proctor::gtest::init(argc, argv);
  return __real_main(argc, argv);
}

int __wrap__ZN7testing8UnitTest3RunEv(void* tests) {
  static bool is_proctors_call = false;
  if (is_proctors_call) return __real__ZN7testing8UnitTest3RunEv(tests);
  is_proctors_call = true;
  const int exit_code = proctor::gtest::run();
  is_proctors_call = false;
  return exit_code;
}
}
