// SCRIPT lists tests of the suite Script as NAME=ACTION, separated by spaces.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <proctor/attach.hpp>
#include <sstream>

#include "generated.hpp"

namespace {

const char* volatile nothing = nullptr;

std::string own_name() { return testing::UnitTest::GetInstance()->current_test_info()->name(); }

void fail() {
  std::printf("output of %s\n", own_name().c_str());
  ADD_FAILURE() << "wanted 100%; got 1,\n" << variable("MESSAGE");  // mark: failure
}

void read_nothing() {
  const std::string text{nothing, std::strlen(nothing)};  // mark: crash
}

void crash() {
  read_nothing();  // mark: caller
}

/// Fails once in a working directory.
void flake() {
  if (!std::ifstream{own_name() + ".ran"}) fail();
  std::ofstream{own_name() + ".ran"};
}

void attach_and_fail() {
  std::ofstream{"shot.png"} << "pixels";
  proctor::attach("shot.png");
  fail();
}

/// Tells its process id in the file `waiting`, and goes on when there is a file `go`.
void wait() {
  std::ofstream{"waiting.part"} << ::getpid();
  std::rename("waiting.part", "waiting");
  while (!std::ifstream{"go"}) ::usleep(2000);
}

struct Action {
  std::string_view name;
  void (*body)();
};

constexpr Action actions[] = {{"pass", [] {}},  {"fail", fail},   {"skip", [] { GTEST_SKIP(); }},
                              {"crash", crash}, {"flake", flake}, {"attach", attach_and_fail},
                              {"wait", wait}};

const int instant_tests = [] {
  const int count = add_instant_tests("INSTANT");
  std::istringstream script{std::string{variable("SCRIPT")}};
  for (std::string step; script >> step;) {
    const std::size_t equals = step.rfind('=');
    for (const Action& action : actions) {
      if (action.name == step.substr(equals + 1))
        add_test("Script", step.substr(0, equals), action.body);
    }
  }
  return count;
}();

}  // namespace
