#include "selection/tree_filter.hpp"

#include <gtest/gtest.h>

#include <array>
#include <proctor/usage_error.hpp>
#include <string>
#include <vector>

namespace proctor {
namespace {

constexpr std::array traits{Trait{"OS", "Linux"}, Trait{"Size", "small"}, Trait{"Path", "a/b"}};
constexpr std::array tests{
    TestCase{.suite = "Stack", .name = "Push", .traits = traits.data(), .trait_count = 3},
    TestCase{.suite = "Stack", .name = "PopSlow"},
    TestCase{.suite = "Small/Queue", .name = "Fits/0"},
    TestCase{.suite = "Small/Queue", .name = "Fits/1"},
    TestCase{.suite = "Typed/0", .name = "Push"},
    TestCase{.suite = "Ints/Generic/1", .name = "Sorts"},
};

/// The places in `tests` of those that are selected.
std::string selected(std::string_view text) {
  const TreeFilter filter{text};
  std::string places;
  for (std::size_t at = 0; at < tests.size(); ++at) {
    if (filter.matches("mytests", tests[at])) places += std::to_string(at);
  }
  return places;
}

std::string error(std::string_view text) {
  try {
    return "no error: " + selected(text);
  } catch (const UsageError& failure) {
    return failure.what();
  }
}

TEST(TreeFilter, SelectsByPathAndTraits) {
  const std::vector<std::pair<std::string_view, std::string_view>> rows{
      {"/**", "012345"},
      {"/*/*/Stack/*", "01"},
      {"/MYTESTS/*/stack/push", "0"},
      {"/mytests//Stack/Push", "0"},
      {"/other/**", ""},
      {"/*/*/Stack", ""},
      {"/*/*/Stack/Push/more", "0"},
      {"/*/*/Sta/*", ""},
      {"/*/*/*/(Push*|Pop*)", "014"},
      {"/*/*/*/(P*)&(!*Slow)", "04"},
      {"/*/*/*/Sorts|P*&*w", "15"},
      {"/*/*/*/*p*s*w", "1"},
      {"/*/*/*/Pus*ush", ""},
      {"/*/*/*/\\*", ""},
      {"/*/Small/**", "23"},
      {"/*/*/Queue/Fits", "23"},
      {"/*/*/Queue/Fits\\/1", "3"},
      {"/*/*/Queue/Fits%2F0", "2"},
      {"/*/*/*/(!Fits)", "0145"},
      {"/*//Typed/Push", "4"},
      {"/*/Ints/Generic\\/1/*", "5"},
      {"/**[os=lin*]", "0"},
      {"/**[Path=a/b]", "0"},
      {"/**[Size!=small]", "12345"},
      {"/**[(OS=Linux)&(Size!=large)]", "0"},
      {"/*/*/Stack/*[(!OS=Linux)]", "1"},
      {"/*/*/*/*/**[OS=Linux]", "0"},
  };
  for (const auto& [filter, places] : rows) EXPECT_EQ(selected(filter), places) << filter;
}

TEST(TreeFilter, NamesThePlaceOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> rows{
      {"Stack.*", "expected '/', as in /*/*/Suite/Test at position 1"},
      {"/a/", "expected a name or a pattern at position 4"},
      {"/a|/b", "expected a name or a pattern at position 4"},
      {"/(a/b)", "expected ')' at position 4"},
      {"/a)", "unexpected ')' at position 3"},
      {"/**/a", "'**' must be the last segment at position 4"},
      {"/a[b]", "expected '=' at position 5"},
      {"/a[b=c][d=e]", "unexpected '[' at position 8"},
      {"/a\\", "expected a character after '\\' at position 4"},
      {"/" + std::string(100, '('), "more than 64 open parentheses at position 67"},
  };
  for (const auto& [filter, message] : rows) {
    EXPECT_EQ(error(filter), std::string{message}.append(" of '").append(filter).append("'"));
  }
}

}  // namespace
}  // namespace proctor
