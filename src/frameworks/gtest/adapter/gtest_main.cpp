#include <gtest/gtest.h>

#include <proctor/gtest.hpp>

#include "entry.hpp"

// The C library passes `main`'s arguments to initialisers too.
[[gnu::constructor(102)]] static void proctor_start(int argc, char** argv) {
  proctor::become_host_early(proctor::gtest::framework(), argc, argv);
}

int main(int argc, char** argv) {
  proctor::gtest::init(argc, argv);
  proctor::gtest::announce_main("gtest_main.cc");
  testing::InitGoogleTest(&argc, argv);
  return proctor::gtest::run();
}
