#include <cstdio>
#include <proctor/gtest.hpp>

int main(int argc, char** argv) {
  proctor::gtest::init(argc, argv);
  for (int index = 1; index < argc; ++index) std::printf("<%s>", argv[index]);
  std::puts("");
  return proctor::gtest::run();
}
