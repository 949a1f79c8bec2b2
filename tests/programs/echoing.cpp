// Says what reached it.

#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>

namespace {

const char* const greeting = std::getenv("GREETING");

}  // namespace

TEST(Echo, Arguments) {
  const auto arguments = testing::internal::GetArgvs();
  std::printf("arguments:");
  for (std::size_t at = 1; at < arguments.size(); ++at) std::printf(" <%s>", arguments[at].c_str());
  std::printf(".\n");
}

TEST(Echo, Variable) { std::printf("greeting: %s.\n", greeting == nullptr ? "none" : greeting); }
