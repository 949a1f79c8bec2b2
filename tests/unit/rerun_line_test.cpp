#include "terminal/rerun_line.hpp"

#include <gtest/gtest.h>

#include <cstdio>
#include <string>

#include "frameworks/gtest/adapter/support.hpp"
#include "terminal/page.hpp"

namespace proctor {
namespace {

/// The words that bash finds in `quoted`, each in angle brackets.
std::string read_by_bash(const std::string& quoted) {
  std::FILE* bash = ::popen(("bash <<'END'\nprintf '<%s>' " + quoted + "\nEND").c_str(), "r");
  std::string words;
  for (int c = 0; (c = std::fgetc(bash)) != EOF;) words += static_cast<char>(c);
  ::pclose(bash);
  return words;
}

TEST(ShellQuote, AShellReadsBackExactlyTheWord) {
  std::string every_byte;
  for (int byte = 1; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  for (const std::string& word :
       std::vector<std::string>{"A/B.c/0", "", "two words", "it's", "$HOME `x` \\ * ~ !x #", "é",
                                "a\n7", "::error::x", "a##[error]", "\x1b[2J", every_byte}) {
    const std::string quoted = shell_quote(word);
    EXPECT_EQ(read_by_bash(quoted), "<" + word + ">");
    EXPECT_EQ(inline_text(quoted), quoted);
  }
}

TEST(RerunLine, KeepsTheUsersArgumentsAndTheFlagsThatAffectOneTest) {
  const RerunCommand command{
      .program = "./my tests",
      .test_arguments = {"--gtest_filter=A.*", "--port", "--gtest_repeat=9", "a b",
                         "--gtest_also_run_disabled_tests", "--gtest_output=xml"},
      .claim = gtest::claim_argument};
  const std::string options[] = {"profile=ci"};
  EXPECT_EQ(RerunLine(command, options).for_test("A.b"),
            "'./my tests' --gtest_also_run_disabled_tests --profile=ci --filter-uid A.b"
            " -- --port 'a b'");
}

TEST(RerunLine, AddsNoSeparatorWhenOnlyPrefixedOptionsAreProctors) {
  const RerunCommand command{
      .program = "t", .test_arguments = {"--timeout", "5", "--", "x"}, .prefix_only = true};
  EXPECT_EQ(RerunLine(command, {}).for_test("A.b"), "t --timeout 5 --proctor-filter-uid A.b -- x");
}

TEST(RerunLine, AttachesAUidThatWouldReadAsAnOption) {
  const RerunLine line{{.program = "t", .test_arguments = {}}, {}};
  EXPECT_EQ(line.for_test("-A.b"), "t --filter-uid=-A.b");
  EXPECT_EQ(line.for_test("@A.b"), "t --filter-uid='@A.b'");
}

}  // namespace
}  // namespace proctor
