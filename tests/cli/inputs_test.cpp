// The command line, directories, and input that is broken or hostile.

#include <array>
#include <set>

#include "cli/merging.hpp"

namespace cli {
namespace {

using Inputs = Merging;

std::string passing() { return junit("<testcase name='T'/>"); }

std::string repeated(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST_F(Inputs, TheCommandDescribesItselfAndRefusesMistakes) {
  EXPECT_THAT(proctor({"--version"}).out, testing::StartsWith("Proctor "));
  EXPECT_THAT(proctor({"--help"}).out, HasSubstr("merge"));
  EXPECT_THAT(proctor({"merge", "--help"}).out, HasSubstr("--output"));
  write("r.xml", passing());
  for (const Arguments& mistake : {Arguments{},
                                   {"mrege"},
                                   {"merge", "r.xml"},
                                   {"merge", "r.xml", "-o", "r.txt"},
                                   {"merge", "r.xml", "-o", "a.trx", "-o", "./a.trx"},
                                   {"merge", "r.xml", "-o", "r.xml"},
                                   {"merge", ".", "-o", "r.xml"}}) {
    EXPECT_EQ(proctor(mistake).exit_code, 5) << testing::PrintToString(mistake);
  }
  EXPECT_EQ(read("r.xml"), passing());
}

TEST_F(Inputs, EveryOutputHasExactlyItsName) {
  write("r.xml", junit("<testcase name='Needle'><failure/></testcase>"));
  const Finished run = proctor({"merge", "-o", "my {pid}.TRX", "r.xml", "-o", "a/b.xml", "-o",
                                "c.ctrf.json", "-o", "d.html"});
  EXPECT_EQ(run.exit_code, 0) << run;
  for (const char* name : {"my {pid}.TRX", "a/b.xml", "c.ctrf.json", "d.html"}) {
    EXPECT_THAT(read(name), HasSubstr("Needle")) << name;
  }
}

TEST_F(Inputs, ADirectoryMayHoldOtherFilesAndTheOutput) {
  write("out/a/r.xml", junit("<testcase name='T'><system-out>[[ATTACHMENT|t.log]]</system-out>"
                             "</testcase>"));
  write("out/a/t.log", "log");
  write("out/coverage.xml", "<coverage><broken></coverage>");
  write("out/compile_commands.json", "[{}]");
  write("out/testconfig.json", R"({"tests": []})");
  write("out/core.dmp", "\177ELF");
  std::filesystem::create_directory_symlink(path("out"), path("out/a/loop"));
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT(merge({"out"}).names(), ElementsAre("S.T"));
    EXPECT_THAT(last_.out, HasSubstr("not merged: out/coverage.xml"));
  }
}

TEST_F(Inputs, ReportsWithoutDatesAreNeverTakenForOneRun) {
  write("in/a/r.xml", passing());
  write("in/b/r.json", ctrf(R"({"name":"U","status":"passed"})"));
  last_write_time(path("in/a/r.xml"), last_write_time(path("in/b/r.json")));
  EXPECT_THAT(merge({"in"}).names(), ElementsAre("S.T", "U"));
}

TEST_F(Inputs, AnAttachedReportIsNotARunButAPrintedLineHidesNone) {
  const std::string failing = junit("<testcase name='F'><failure/></testcase>");
  write("in/files/sample.xml", failing);
  write("in/r.json", ctrf(R"({"name":"T","status":"passed",
                              "attachments":[{"path":"files/sample.xml"}]})",
                          R"(,"extra":{"proctor":{"run-id":"1"}})"));
  EXPECT_THAT(merge({"in"}).names(), ElementsAre("T"));
  std::filesystem::remove(path("in/r.json"));
  write("in/r.xml", junit("<testcase name='T'><system-out>[[ATTACHMENT|files/sample.xml]]"
                          "</system-out></testcase>"));
  EXPECT_THAT(merge({"in"}).names(), ElementsAre("S.F", "S.T"));
}

TEST_F(Inputs, AnArgumentWithoutReportsIsAnErrorAndSpoilsAnEarlierOutput) {
  write("in/r.xml", passing());
  write("empty/notes.txt", "");
  for (const std::string bad : {"empty", "absent"}) {
    ASSERT_EQ(merge({"in"}).outcome, "Completed");
    const Finished run = proctor({"merge", "in", bad, "-o", "out/all.trx", "-o", "new.xml"});
    EXPECT_EQ(run.exit_code, 1);
    EXPECT_THAT(run.err, HasSubstr(bad));
    EXPECT_EQ(Trx{path("out/all.trx")}.names_with("Failed").size(), 1U);
    EXPECT_FALSE(exists(path("new.xml")));
  }
}

TEST_F(Inputs, AnUnreadableReportIsNamedWithItsPosition) {
  write("in/good.xml", passing());
  const std::array<std::string, 3> rows[] = {
      {"a.xml", "", ":1:1: the file is empty"},
      {"a.xml", "<?xml version='1.0'?>\n<testsu", ":2:"},
      {"a.xml", "<testsuite>\n<testcase name='é'></case></testsuite>", ":2:22: invalid XML"},
      {"a.xml", passing() + "\n" + passing(), ":2:1: a second root"},
      {"a.xml", "\n<!DOCTYPE a [<!ENTITY e SYSTEM 'good.xml'>]>" + junit("&e;"), ":2:1: a DOCTYPE"},
      {"a.xml", "<!DOCTYPE a [<!ENTITY a 'x'><!ENTITY b '&a;&a;'>]>" + junit("&b;"), ":1:1: a DOC"},
      {"a.xml", repeated("<testsuite>", 100'000) + repeated("</testsuite>", 100'000),
       ":1:2201: elements nest"},
      {"a.xml", "<b>printed</b>" + passing(), ":1:1: <b> starts no"},
      {"a.xml", junit({"\0", 1}), ":1:21: a NUL byte"},
      {"a.json", "// saved\n" + ctrf(""), ":1:1: invalid JSON"},
      {"a.trx", "<html/>", ":1:1: <html> starts no"},
      {"a.trx", "<TestRun><Results>\n <UnitTestResult outcome='Fine'/></Results></TestRun>",
       ":2:2: 'Fine' is no TRX outcome"},
      {"a.json", "{\"reportFormat\":\"CTRF\",\n \"results\": nothing", ":2:14: invalid JSON"},
      {"a.json", "{\"reportF", ":1:9: invalid JSON"},
      {"a.json", ctrf("\n {\"name\":\"T\",\"status\":\"ok\"}"), ":2:2: 'ok' is no CTRF status"},
      {"a.json", ctrf("\n[]"), ":2:1: a test must be an object"},
      {"a.json", ctrf("{\"extra\":\n" + repeated("[", 100'000)), ":2:198: values nest"}};
  for (const auto& [name, text, message] : rows) {
    write("in/" + name, text);
    const Finished run = proctor({"merge", "in", "-o", "all.trx"});
    EXPECT_EQ(run.exit_code, 1) << message;
    EXPECT_THAT(run.err, HasSubstr(std::string{"in/"}.append(name).append(message)));
    std::filesystem::remove(path("in/" + name));
  }
  EXPECT_FALSE(exists(path("all.trx")));
}

TEST_F(Inputs, EncodingsAreUnderstood) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : ctrf("{\"name\":\"caf\xe9\",\"status\":\"passed\"}")) {
    utf16.append({letter, '\0'});
  }
  write("in/a.json", utf16);
  write("in/b.xml", "<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE testsuite>" +
                        junit("<testcase name='caf\xe9'/>"));
  EXPECT_THAT(merge({"in"}).names(), ElementsAre("café", "S.café"));
}

TEST_F(Inputs, AReportCannotFetchFilesFromOutsideItsTree) {
  write("secret.txt", "secret");
  write("in/logs/moved.log", "mine");
  std::filesystem::create_symlink(path("secret.txt"), path("in/link.txt"));
  std::string markers;
  for (const std::string& reference : Arguments{"../secret.txt", path("secret.txt"), "link.txt",
                                                "logs", R"(C:\ci\logs\moved.log)"}) {
    markers += "[[ATTACHMENT|" + reference + "]]\n";
  }
  write("in/r.xml",
        junit("<testcase name='T'><system-out>" + markers + "</system-out></testcase>"));
  const Trx trx = merge({"in/r.xml"});
  EXPECT_THAT(last_.err, HasSubstr("link.txt is left out"));
  EXPECT_THAT(trx.notes, HasSubstr("../secret.txt is left out"));
  std::set<std::string> contents;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{path("out")}) {
    if (entry.is_regular_file() && entry != trx.path) contents.insert(support::read_file(entry));
  }
  EXPECT_THAT(contents, ElementsAre("mine"));
}

TEST_F(Inputs, NamesStayTextOnTheConsole) {
  write("r.xml", junit("<testcase name='a&#10;::error::b&#27;[31m'><failure/></testcase>"));
  merge({"r.xml"});
  EXPECT_THAT(last_.out, HasSubstr("\n\\::error::b"));
  EXPECT_THAT(last_.out, Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace cli
