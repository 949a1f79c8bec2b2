#include <gtest/gtest.h>
#include <unistd.h>

#include <iostream>

#include "generated.hpp"

using namespace std::literals;

namespace {

void write_to(int fd, std::string_view text) {
  ASSERT_EQ(::write(fd, text.data(), text.size()), static_cast<ssize_t>(text.size()));
}

void print_own_name() {
  const auto& test = *testing::UnitTest::GetInstance()->current_test_info();
  std::printf("out %s.%s", test.test_suite_name(), test.name());
  std::fprintf(stderr, "err %s.%s", test.test_suite_name(), test.name());
}

const int named_tests = add_instant_tests("NAMED", print_own_name);

constexpr auto odd_bytes = "nul\0 \x1b[31mred\x1b[0m bad\xff\xc3 ]]> <&\"' \xef\xbf\xbf é\r\n"sv;

const bool has_odd_name = [] {
  add_test("Odd<&>", "\"name\"\x01\xff]]>", [] {});
  return true;
}();

}  // namespace

TEST(Print, EveryWay) {
  std::printf("printf\n");
  std::cout << "cout\n";
  write_to(1, "write\n");
  ASSERT_EQ(std::system("echo child; echo child error >&2; echo reopened > /dev/stderr"), 0);
  std::cerr << "cerr\n";
  std::printf("no line end");
}

TEST(Print, Nothing) { SUCCEED(); }

TEST(Print, OddBytes) {
  write_to(1, odd_bytes);
  write_to(2, odd_bytes);
  RecordProperty("odd", std::string{odd_bytes.substr(4)});
  ADD_FAILURE() << odd_bytes;
}

TEST(Print, Megabytes) {
  const std::string megabyte(1 << 20, 'x');
  write_to(1, "the start\n");
  for (int left = std::atoi(variable("MEGABYTES").data()); left > 0; --left) write_to(1, megabyte);
  write_to(1, "\nthe end\n");
}

TEST(Print, ManyFailures) {
  for (int number = 1; number <= 1000; ++number) ADD_FAILURE() << "failure " << number << '.';
}

TEST(Print, WithOwnBuffers) {
  std::ios::sync_with_stdio(false);
  std::cout << "buffered";
}

TEST(Print, NothingAgain) { SUCCEED(); }
