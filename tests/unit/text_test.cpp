#include <gmock/gmock.h>

#include <proctor/output.hpp>

#include "text/excerpt.hpp"

namespace proctor {
namespace {

using namespace std::literals;

TEST(XmlText, EscapesMarkupAndSpellsOutWhatXmlForbids) {
  EXPECT_EQ(rendered(XmlText{"a<b>&\"]]>\t\n\r"}), "a&lt;b&gt;&amp;\"]]&gt;\t\n&#13;");
  EXPECT_EQ(rendered(XmlText{"\0\x01\x1b!"sv}), R"(\u0000\u0001\u001b!)");
  EXPECT_EQ(rendered(XmlText{"\xef\xbf\xbe\xef\xbf\xbf"}), R"(\ufffe\uffff)");
}

TEST(XmlAttribute, KeepsWhiteSpaceFromBeingNormalised) {
  EXPECT_EQ(rendered(XmlAttribute{"\"a\"\t\n"}), "&quot;a&quot;&#9;&#10;");
}

TEST(JsonString, QuotesAndEscapes) {
  EXPECT_EQ(rendered(JsonString{"a\"\\\n\0é"sv}), R"("a\"\\\n\u0000é")");
}

TEST(ScriptString, KeepsColoursAndCannotEndAScript) {
  EXPECT_EQ(rendered(ScriptString{"é\xff\x1b[31m</script><!--\"\x1b"}),
            "\"é\uFFFD\\u001b[31m\\u003c/script>\\u003c!--\\\"\\u001b\"");
}

TEST(PlainText, RemovesColoursWholeAndReplacesWhatIsNotUtf8) {
  EXPECT_EQ(plain_text("\x1b[1;31mred\x1b[0m \x1b]0;title\a日本"), "red 日本");
  EXPECT_EQ(plain_text("a\xff-\xed\xa0\x80-\xe6\x97"), "a\uFFFD-\uFFFD-\uFFFD");
}

TEST(Timestamp, HasSevenDigitsAfterTheSecond) {
  EXPECT_EQ(rendered(Timestamp{TimePoint{1772359200s + 1200ns}}),
            "2026-03-01T10:00:00.0000012+00:00");
}

TEST(Output, PassesOnTextLargerThanItsBuffer) {
  const std::string large(1'000'003, 'x');
  EXPECT_EQ(rendered(std::string_view{large}), large);
}

TEST(Abridge, KeepsBothEndsAndCountsWhatItCuts) {
  EXPECT_EQ(abridge("abcdefgh", 8), "abcdefgh");
  EXPECT_EQ(abridge("abcdefghijk", 8), "abcd\n[... 3 bytes cut ...]\nhijk");
}

TEST(Abridge, SplitsNeitherCharacterNorColour) {
  EXPECT_EQ(abridge("abc日本語日xyz", 8), "abc\n[... 12 bytes cut ...]\nxyz");
  EXPECT_EQ(abridge("a\x1b[31mmiddle\x1b[0mz", 8), "a\n[... 15 bytes cut ...]\nz");
}

TEST(Excerpt, DoesNotDependOnHowTheTextArrives) {
  std::string text;
  Excerpt excerpt{100};
  for (int piece = 0; piece < 1000; ++piece) {
    const std::string bytes = "é" + std::to_string(piece * piece);
    text += bytes;
    excerpt.append(bytes);
  }
  EXPECT_EQ(excerpt.take(), abridge(text, 100));
  EXPECT_TRUE(excerpt.empty());
}

}  // namespace
}  // namespace proctor
