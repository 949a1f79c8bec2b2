// Variants: asan
// INSTANT tests pass, then Dying.A; Dying.B ends its process as DIE_BY says; Dying.C is next.
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <stdexcept>
#include <thread>

#include "generated.hpp"

namespace {

volatile bool always = true;
char* volatile escaped = nullptr;

int recurse(int depth) { return always ? recurse(depth + 1) + depth : 0; }

void corrupt_heap() {
  // Over the allocator's own records, in front of the block and behind it.
  escaped = static_cast<char*>(std::malloc(4096));
  std::memset(escaped - 16, 0x41, 8192);
  std::free(escaped);
}

void use_after_free() {
  escaped = static_cast<char*>(std::malloc(16));
  std::free(escaped);
  *escaped = 1;
}

struct Death {
  std::string_view name;
  void (*die)();
};

constexpr Death deaths[] = {
    {"segfault", [] { *escaped = 1; }},
    {"stack_overflow", [] { recurse(0); }},
    {"abort", [] { std::abort(); }},
    {"thread_exception",
     [] { std::thread{[] { throw std::runtime_error{"from a thread"}; }}.join(); }},
    {"exit_zero", [] { std::exit(0); }},
    {"exit_three", [] { std::exit(3); }},
    {"underscore_exit_zero", [] { ::_exit(0); }},
    {"quick_exit", [] { std::quick_exit(0); }},
    {"sigkill", [] { std::raise(SIGKILL); }},
    {"corrupted_heap", corrupt_heap},
    {"use_after_free", use_after_free},
    {"after_evidence",
     [] {
       std::puts("last words");
       testing::Test::RecordProperty("Step", "two");
       ADD_FAILURE() << "failed first";
       std::abort();
     }},
};

// Chosen beforehand, so that the test dies as it starts.
void (*const die)() = [] {
  for (const Death& death : deaths) {
    if (death.name == variable("DIE_BY")) return death.die;
  }
  return +[] {};
}();

const int instant_tests = add_instant_tests("INSTANT");

}  // namespace

TEST(Dying, A) { EXPECT_GE(instant_tests, 0); }
TEST(Dying, B) { die(); }
TEST(Dying, C) { SUCCEED(); }
