#include "terminal/page.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <string>

namespace proctor {
namespace {

using namespace std::chrono_literals;
using namespace std::string_view_literals;

template <class Text>
std::string shown(Text text, bool has_colour = false) {
  Page page{has_colour};
  return (page << text).text();
}

struct Case {
  std::string_view bytes;
  std::string_view expected;
};

TEST(Page, OutputCannotControlTheTerminal) {
  constexpr Case cases[] = {
      {"a\x1b[2J\x1b[Hb", "ab\n"},
      {"a\x1b]0;title\ab", "ab\n"},
      {"a\x1b]0;endless", "a\\u001b]0;endless\n"},
      {"\x1b\x63", "\\u001bc\n"},
      {"\x1b\x1b[2J[2J", "\\u001b[2J\n"},
      {"\x1b[>4;2mkeys", "keys\n"},
      {"a\0\b\a\x7f"sv, "a\\u0000\\u0008\\u0007\\u007f\n"},
      {"\xc2\x9bH", "\\u009bH\n"},
      {"\x9bH", "\xef\xbf\xbdH\n"},
      {"10%\r20%\r\ndone", "10%\n20%\ndone\n"},
      {"a\tb é 漢", "a\tb é 漢\n"},
  };
  for (const auto& [bytes, expected] : cases) {
    EXPECT_EQ(shown(Lines{bytes}, false), expected);
    EXPECT_EQ(shown(Lines{bytes}, true), expected);
  }
}

TEST(Page, OutputCannotIssueCommands) {
  constexpr Case cases[] = {
      {"::error::x", "\\::error::x\n"},
      {"a\n \t::stop-commands::x", "a\n \t\\::stop-commands::x\n"},
      {"a\r::error::x", "a\n\\::error::x\n"},
      {"\u00a0::error::x", "\u00a0\\::error::x\n"},
      {":\x1b[0m:error::x", "\\::error::x\n"},
      {"a ##[error]x", "a ##\\[error]x\n"},
      {"a ###vso[task.complete]", "a ###vso\\[task.complete]\n"},
      {"#\x1b[2J#teamcity[x]", "##teamcity\\[x]\n"},
      {"[  SKIPPED ] A.b", "[  SKIPPED \\] A.b\n"},
      {"std::vector a[1] # [x] ## [y]", "std::vector a[1] # [x] ## [y]\n"},
  };
  for (const auto& [bytes, expected] : cases) EXPECT_EQ(shown(Lines{bytes}), expected);
}

TEST(Page, ColoursCannotHideACommand) {
  EXPECT_EQ(shown(Lines{"\x1b[1m::error::x"}, true), "\x1b[1m\\::error::x\x1b[m\n");
  EXPECT_EQ(shown(Lines{"#\x1b[1m#[error]"}, true), "#\x1b[1m#\\[error]\x1b[m\n");
}

TEST(Page, OutputKeepsItsColoursOnlyOnAColouredPageAndOnlyToItsEnd) {
  const Lines lines{"\x1b[1;31mred\n\nstill red\n", 2};
  EXPECT_EQ(shown(lines, true), "  \x1b[1;31mred\n\n  still red\x1b[m\n");
  EXPECT_EQ(shown(lines, false), "  red\n\n  still red\n");
}

TEST(Page, ANameStaysOnItsLineWithoutColours) {
  EXPECT_EQ(shown(Inline{"a\n\tb\r\x1b[31mc"}, true), "a\\u000a\\u0009b\\u000dc");
  EXPECT_EQ(shown(Painted{Colour::red, "::a::"}, true), "\x1b[31m\\::a::\x1b[m");
}

TEST(Page, DurationsLeaveOutLeadingZeroUnits) {
  EXPECT_EQ(shown(Duration{999us}), "0ms");
  EXPECT_EQ(shown(Duration{-5s}), "0ms");
  EXPECT_EQ(shown(Duration{12ms}), "12ms");
  EXPECT_EQ(shown(Duration{1045ms}), "1s 045ms");
  EXPECT_EQ(shown(Duration{62003ms}), "1m 02s 003ms");
  EXPECT_EQ(shown(Duration{25h + 4s}), "25h 00m 04s 000ms");
}

}  // namespace
}  // namespace proctor
