#include <sys/resource.h>

#include <csignal>
#include <list>

#include "history.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;
using HistoryFile = History;

TEST_F(HistoryFile, OfSchemaVersionOneIsReadAndExtended) {
  sql(support::read_file(support::source_directory() / "tests/cli/history_version_1.sql"));
  EXPECT_THAT(
      query({"show", "A.a"}, R"(.[] | [.time[:10], .outcome, .durationMs, .where] | join(" "))"),
      ElementsAre("2100-01-04 failed 4000 pull request 7", "2100-01-03 passed 3000 branch main",
                  "2100-01-02 failed 2000 local", "2100-01-01 passed 1000 local"));
  EXPECT_EQ(label(), "[flaky: failed 1/3 in last 14d]");
  EXPECT_THAT(query({"show", "A.a"}, "length"), ElementsAre("5"));
}

TEST_F(HistoryFile, ThatCannotBeUsedIsLeftUntouched) {
  make_flaky();
  ASSERT_EQ(sql("PRAGMA user_version"), "1\n");
  const std::string good = read("h.db");
  const auto after = [&](const std::string& statements) {
    write("h.db", good);
    sql(statements);
    return read("h.db");
  };
  const std::pair<std::string, std::string> rows[] = {
      {"x", "not a database"},
      {std::string(5000, 'x'), "not a database"},
      {good.substr(0, good.size() / 2), "malformed"},
      {good.substr(0, 8192) + std::string(4096, 'x') + good.substr(12288), "malformed"},
      {after("UPDATE chunks SET entries = x'0102030405'"), "damaged"},
      {after("PRAGMA user_version = 2"), "needs a newer Proctor"},
      {after("PRAGMA user_version = 0"), "another program"}};
  for (const auto& [content, cause] : rows) {
    write("h.db", content);
    EXPECT_EQ(test("A.a A.b").exit_code, 0) << last_;
    EXPECT_THAT(last_.err, testing::AllOf(HasSubstr("h.db"), HasSubstr(cause)));
    EXPECT_EQ(test("A.a=fail").exit_code, 2);
    EXPECT_EQ(std::ranges::count(last_.err, '\n'), 1) << last_;
    EXPECT_TRUE(read("h.db") == content) << cause;
  }
  EXPECT_EQ(proctor({"history", "flaky", "--history=h.db"}).exit_code, 1);
}

TEST_F(HistoryFile, TakesSixtyFourWritersAtOnce) {
  std::list<std::unique_ptr<support::Running>> writers;
  const auto command = crowd("A.a=fail").env("INSTANT", "100");
  while (writers.size() < 64) {
    writers.emplace_back(new support::Running{command.start({"--history=h.db"})});
  }
  for (const auto& writer : writers) EXPECT_EQ(writer->wait().err, "");
  EXPECT_THAT(query({"slow", "--top=200"}, "length, (map(.passes) | unique[])"),
              ElementsAre("100", "64"));
  EXPECT_EQ(label(), "[failing: failed 64/64 in last 14d]");
}

TEST_F(HistoryFile, SurvivesAKillInTheMiddleOfAWrite) {
  make_flaky();
  // Pages of a file that may grow no further are overwritten, and then the writer is killed.
  const auto size = file_size(path("h.db"));
  std::string cases;
  for (int index = 0; index < 5000; ++index) {
    cases += "<testcase classname='A' name='n" + std::to_string(index) + "'/>";
  }
  write("crowd.xml", junit(cases));
  const std::string before = read("h.db");
  const Finished killed = support::Command{PROCTOR_COMMAND}
                              .in(scratch_)
                              .before_exec([size] {
                                const rlimit limit{size + 16384, size + 16384};
                                ::setrlimit(RLIMIT_FSIZE, &limit);
                              })
                              .run({"history", "import", "crowd.xml", "--history=h.db"});
  ASSERT_EQ(killed.signal, SIGXFSZ) << killed;
  ASSERT_TRUE(read("h.db") != before);

  EXPECT_EQ(label(), "[flaky: failed 1/2 in last 14d]");
  EXPECT_EQ(last_.err, "");
  EXPECT_EQ(sql("PRAGMA integrity_check"), "ok\n");
  EXPECT_THAT(query({"show", "A.n1"}, "length"), ElementsAre("0"));
}

TEST_F(HistoryFile, ShrinksAsRunsGrowOld) {
  std::string gone;
  for (int index = 0; index < 10'000; ++index) {
    gone += "<testcase classname='A' name='gone" + std::to_string(index) + "'/>";
  }
  import(gone + a_fails, 100 * 24h);
  import(a_passes, 80 * 24h);
  const auto full = file_size(path("h.db"));
  test("A.a A.new");
  EXPECT_LT(file_size(path("h.db")), full / 3);
  EXPECT_THAT(query({"show", "A.a", "--history-days=999"}, ".[].outcome"),
              ElementsAre("passed", "passed"));

  import(a_fails, 100 * 24h);
  test("A.a", {"--history-days=120"});
  test("A.a");
  EXPECT_THAT(query({"show", "A.a", "--history-days=999"}, "length"), ElementsAre("5"));
}

TEST_F(HistoryFile, KeepsTheLastThousandRunsOfATestThatRunsVeryOften) {
  for (int index = 0; index < 1501; ++index) {
    write("runs/" + std::to_string(index) + ".xml",
          junit("<testcase classname='A' name='a' time='" + std::to_string(index) + "'/>"));
  }
  EXPECT_THAT(query({"import", "runs", "--executable=crowd"}, ".added"), ElementsAre("1501"));
  test("A.a=fail");
  EXPECT_THAT(query({"show", "A.a"}, "length, .[0].outcome"), ElementsAre("1000", "failed"));
}

}  // namespace
}  // namespace cli
