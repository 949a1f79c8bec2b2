#include "terminal/progress.hpp"

#include <gtest/gtest.h>

#include <clocale>
#include <cwchar>
#include <sstream>

namespace proctor {
namespace {

using namespace std::chrono_literals;

class Progress : public testing::Test {
 protected:
  Progress() {
    facts.start = start;
    facts.executables.push_back({.name = "mytests", .compiler = "gcc12", .architecture = "x64"});
    facts.counts = {.passed = 12, .skipped = 3, .failed = 1, .planned = 40, .finished = 16};
  }

  std::string beat(Heartbeat& heartbeat, Duration after) {
    Page page;
    heartbeat.write(page, facts, facts.counts, running, start + after);
    return page.text();
  }

  static constexpr TimePoint start{1000s};
  RunFacts facts;
  std::vector<RunningTest> running{{.host = 1, .uid = "Parser.ReadsNestedLists", .start = start}};
};

/// As the C library measures it.
int columns_of(const std::string& line) {
  const locale_t utf8 = ::newlocale(LC_ALL_MASK, "C.UTF-8", nullptr);
  const locale_t before = ::uselocale(utf8);
  std::wstring wide(line.size(), 0);
  const std::size_t length = std::mbstowcs(wide.data(), line.c_str(), wide.size());
  const int columns = ::wcswidth(wide.data(), length);
  ::uselocale(before);
  ::freelocale(utf8);
  return columns;
}

TEST_F(Progress, ShowsCountsAndRunningTestsWithTimesAtTheRight) {
  EXPECT_EQ(draw_progress(facts, facts.counts, running, start + 62s, {.columns = 56}, false),
            "[✓12/x1/↓3] mytests (gcc12|x64) 16/40          (1m 02s)\n"
            "  Parser.ReadsNestedLists                      (1m 02s)\x1b[1A\r");
}

TEST_F(Progress, ANarrowTerminalKeepsTheCountsAndTheEndOfAName) {
  EXPECT_EQ(draw_progress(facts, facts.counts, running, start + 2s, {.columns = 27}, false),
            "[✓12/x1/↓3] 16/40     (2s)\n"
            "  ...ReadsNestedLists (2s)\x1b[1A\r");
}

TEST_F(Progress, FitsEveryTerminal) {
  running.assign(20, {.uid = "漢字😀é\t\n\xff.ANameThatGoesOnAndOn漢字漢字漢字", .start = start});
  for (std::size_t columns = 1; columns < 100; ++columns) {
    const std::size_t rows = 1 + columns % 12;
    std::string drawn =
        draw_progress(facts, facts.counts, running, start + 100h, {columns, rows}, false);
    std::istringstream lines{drawn.erase(drawn.find_first_of("\x1b\r"))};
    std::size_t count = 0;
    for (std::string line; std::getline(lines, line); ++count) {
      EXPECT_LT(static_cast<std::size_t>(columns_of(line)), columns) << line;
    }
    EXPECT_LE(count, rows);
  }
}

TEST_F(Progress, AHeartbeatFollowsOnlySilence) {
  Heartbeat heartbeat{30s, 0s};
  EXPECT_EQ(beat(heartbeat, 1s), "");
  EXPECT_EQ(beat(heartbeat, 30s), "");
  EXPECT_EQ(beat(heartbeat, 31s),
            "running... 16 completed, 1 failed | active: Parser.ReadsNestedLists\n");
  EXPECT_EQ(beat(heartbeat, 32s), "");
  ++facts.counts.passed;
  EXPECT_EQ(beat(heartbeat, 70s), "");
  running.clear();
  EXPECT_EQ(beat(heartbeat, 100s), "running... 17 completed, 1 failed\n");
}

TEST_F(Progress, ASlowTestIsNamedEachTimeItsTimeDoubles) {
  Heartbeat heartbeat{0s, 60s};
  std::string lines;
  for (Duration after{}; after < 300s; after += 500ms) lines += beat(heartbeat, after);
  EXPECT_EQ(lines,
            "[slow] still running after 1m 00s: Parser.ReadsNestedLists (mytests)\n"
            "[slow] still running after 2m 00s: Parser.ReadsNestedLists (mytests)\n"
            "[slow] still running after 4m 00s: Parser.ReadsNestedLists (mytests)\n");
}

TEST(RunningTests, HoldsOneTestForEachBusyHostOldestFirst) {
  RunningTests running;
  running.start({{.uid = "A.a"}, 1, {}});
  running.start({{.uid = "A.b"}, 2, {}});
  running.start({{.uid = "A.c"}, 3, {}});
  running.start({{.uid = "A.d"}, 1, {}});
  Result result;
  result.test.uid = "A.c";
  result.host = 3;
  running.end(result);

  ASSERT_EQ(running.tests().size(), 2U);
  EXPECT_EQ(running.tests()[0].uid, "A.b");
  EXPECT_EQ(running.tests()[1].uid, "A.d");
}

}  // namespace
}  // namespace proctor
