// Variants: plain
// A `main` with its own flag, environment and listener. STYLE is how it calls Proctor:
// "run" (in place of RUN_ALL_TESTS), "alone" (also in place of InitGoogleTest) or "init".
// With AGAIN, it runs the tests a second time.
// With MAIN_FAILS, it fails for a reason of its own.
#include <gtest/gtest.h>

#include <array>

#include "generated.hpp"
#ifndef PLAIN
#include <proctor/gtest.hpp>
#endif

namespace {

std::string port = "none";

struct Server : testing::Environment {
  void SetUp() override { std::printf("serving on %s\n", port.c_str()); }
  void TearDown() override { std::puts("server stopped"); }
};

struct Auditor : testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    std::printf("audited %s\n", test.name());
    if (std::string_view{test.name()} == "Untidy") ADD_FAILURE() << "left a mess";
  }
};

/// Prints the start of the file that READ_BACK names, if any.
void read_back(const char* reader) {
  std::FILE* const file = std::fopen(std::string{variable("READ_BACK")}.c_str(), "r");
  if (file == nullptr) return;
  std::array<char, 4096> text{};
  const auto size = static_cast<int>(std::fread(text.data(), 1, text.size(), file));
  std::printf("%s reads %.*s", reader, size, text.data());
  std::fclose(file);
}

[[maybe_unused]] const int reads_at_exit = std::atexit([] { read_back("a destructor"); });

}  // namespace

TEST(Own, SeesItsFlag) { EXPECT_EQ(port, "80"); }
TEST(Own, Untidy) {}
TEST(OwnDeathTest, SeesItsFlag) {
  EXPECT_DEATH((std::fputs(port.c_str(), stderr), std::abort()), "^80$");
}

int main(int argc, char** argv) {
  const std::string_view style = variable("STYLE");
#ifndef PLAIN
  if (style == "init") proctor::gtest::init(argc, argv);
#endif
  if (style != "alone") testing::InitGoogleTest(&argc, argv);
  for (const std::string_view argument : std::vector(argv + 1, argv + argc)) {
    if (argument.starts_with("--port=")) port = argument.substr(argument.find('=') + 1);
  }
  std::puts("main acquires");
  testing::AddGlobalTestEnvironment(new Server);
  testing::UnitTest::GetInstance()->listeners().Append(new Auditor);
#ifdef PLAIN
  testing::InitGoogleTest(&argc, argv);
  const int exit_code = RUN_ALL_TESTS();
#else
  const int exit_code = style == "init" ? proctor::gtest::run() : proctor::gtest::run(argc, argv);
#endif
  read_back("main");
#ifndef PLAIN
  if (!variable("AGAIN").empty()) {
    port = "another";
    return proctor::gtest::run();
  }
#endif
  std::puts("main releases");
  return variable("MAIN_FAILS").empty() ? exit_code : EXIT_FAILURE;
}
