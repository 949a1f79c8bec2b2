// The writers, given runs that no single test program makes. They get no events.
#include <gmock/gmock.h>

#include <proctor/output.hpp>
#include <set>

#include "../extensions/ctrf/document.hpp"
#include "../extensions/junit/document.hpp"
#include "../extensions/trx/document.hpp"
#include "state/attachments.hpp"
#include "state/run_state.hpp"
#include "support/readers.hpp"
#include "support/trx.hpp"

namespace {

using namespace std::literals;
using proctor::Outcome;
using support::jq;
using support::xpath;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class Reports : public testing::Test {
 protected:
  Reports() { run.require(proctor::Need::results); }

  proctor::Result result(std::string_view suite, const std::string& name, Outcome outcome,
                         const std::string& text = {}, std::size_t executable = 0) {
    proctor::Result made;
    made.test = {.executable = &run.facts().executables.at(executable),
                 .uid = suite.empty() ? name : std::string{suite} + "." + name,
                 .suite = run.intern(suite),
                 .name = name};
    made.outcome = outcome;
    made.duration = 1250ms;
    if (text.empty()) return made;
    made.edit_evidence().standard_output = run.texts().add(text);
    if (is_failure(outcome)) made.edit_evidence().failures.push_back({.message = text});
    return made;
  }

  void write() {
    run.set_verdict({});
    const auto write_with = [&](const auto& file, auto report) {
      proctor::replace_file(file, [&](proctor::Output& output) { report->write(run, output); });
    };
    write_with(junit, proctor::junit::make_report(folder.path()));
    write_with(ctrf, proctor::ctrf::make_report(folder.path()));
    proctor::trx::Identity identity{run.facts(), folder.path()};
    proctor::replace_file(trx,
                          [&](proctor::Output& output) { write_document(run, identity, output); });
  }

  support::Scratch folder;
  std::filesystem::path trx = folder / "r.trx";
  std::filesystem::path junit = folder / "r.xml";
  std::filesystem::path ctrf = folder / "r.json";
  proctor::RunState run{
      {.id = "4383dbed-407c-40cf-9c15-222938c24bb5",
       .machine = "box",
       .configuration = "asan",
       .results_directory = folder.path(),
       .shard = proctor::Shard{2, 4},
       .executables = {{.path = "/bin/one", .name = "one"}, {.path = "/bin/two", .name = "two"}}}};
};

TEST_F(Reports, CountARetriedTestOnceAndKeepEveryAttempt) {
  auto first = result("S", "Flaky", Outcome::failed, "first");
  first.edit_evidence().attachments.push_back({.path = folder.write("a.log", "evidence")});
  run.add_result(std::move(first));
  run.add_result(result("S", "Broken", Outcome::failed, "once"));
  run.add_result(result("S", "Skips", Outcome::skipped));
  run.add_attempt(0, result("S", "Flaky", Outcome::timed_out, "second"));
  run.add_attempt(0, result("S", "Flaky", Outcome::passed));
  run.add_attempt(1, result("S", "Broken", Outcome::timed_out, "twice"));
  write();

  EXPECT_THAT(xpath(trx, "//InnerResults//Message"), ElementsAre("first", "second", "once"));
  EXPECT_THAT(xpath(trx, "//Details/@outcome"),
              ElementsAre("failed", "timed_out", "passed", "failed", "timed_out"));
  EXPECT_THAT(support::Trx{trx}.notes, HasSubstr("passed on a retry: 1\nS.Flaky\n"));
  const auto executions = xpath(trx, "//UnitTestResult/@executionId");
  EXPECT_EQ(std::set(executions.begin(), executions.end()).size(), 6);
  EXPECT_EQ(support::read_file(folder / xpath(trx, "//@runDeploymentRoot").at(0) / "In" /
                               executions.at(1) / xpath(trx, "//ResultFile/@path").at(0)),
            "evidence");

  EXPECT_THAT(xpath(junit, "//flakyFailure/stackTrace"), ElementsAre("first"));
  EXPECT_THAT(xpath(junit, "//flakyError/system-out"), ElementsAre("second"));
  EXPECT_THAT(xpath(junit, "//testcase[error/@type='timed_out']/rerunFailure/@message"),
              ElementsAre("once"));
  EXPECT_THAT(xpath(junit, "//testcase[@name='Flaky']/system-out"),
              ElementsAre(EndsWith("/a.log]]\n")));

  EXPECT_THAT(
      jq(ctrf,
         ".results | .summary.flaky, (.tests[:2][] | [.flaky, .retries, .rawStatus, "
         ".retryAttempts[].message])"),
      ElementsAre("1", R"([true,2,null,"first","second"])", R"([false,1,"timedOut","once"])"));
  EXPECT_THAT(support::run_readers(folder.path(), "ctrf flaky r.json"), HasSubstr("S.Flaky"));
  support::expect_every_reader_to_count(folder.path(), {.passed = 1, .failed = 1, .skipped = 1});
  support::expect_valid_reports(folder.path());
}

TEST_F(Reports, KeepNamesakesApart) {
  for (const std::size_t executable : {0, 1, 0, 1})
    run.add_result(result("S", "T", Outcome::passed, {}, executable));
  write();
  EXPECT_THAT(xpath(junit, "//testcase/@name"), ElementsAre("T", "T #2", "T [two]", "T [two] #2"));
  EXPECT_THAT(xpath(junit, "//property[@name='proctor.executable']/@value"),
              ElementsAre("/bin/one", "/bin/two"));
  EXPECT_THAT(xpath(trx, "//TestMethod/@codeBase"), ElementsAre("/bin/one", "/bin/two"));
  const auto ids = xpath(trx, "//UnitTest/@id");
  EXPECT_THAT(jq(ctrf, ".results.tests[].testId"),
              ElementsAre(ids.at(0), ids.at(1), ids.at(0), ids.at(1)));
  EXPECT_THAT(jq(ctrf, "[.results.tests[].extra.executable]"), ElementsAre("[0,1,0,1]"));
}

TEST_F(Reports, FitAnyNameToAzureAndKeepTheWholeOne) {
  std::string long_name;
  for (int count = 0; count < 400; ++count) long_name += "語";
  run.add_result(result("Pair<int, char>", "Swaps", Outcome::passed));
  run.add_result(result("S", long_name + "1", Outcome::passed));
  run.add_result(result("S", long_name + "2", Outcome::passed));
  run.add_result(result("", "no suite", Outcome::passed));
  run.add_result(result("", "", Outcome::passed));
  write();
  EXPECT_EQ(xpath(trx, "//@className").at(0), "Pair<int; char>");
  for (const auto& names : {xpath(trx, "//@testName"), xpath(trx, "//UnitTest/@name"),
                            xpath(junit, "//testcase/@name")}) {
    EXPECT_THAT(names,
                Each(AllOf(testing::SizeIs(testing::Le(512)), testing::Not(HasSubstr("\uFFFD")))));
    EXPECT_NE(names.at(1), names.at(2));
  }
  EXPECT_EQ(xpath(trx, "//Details/@uid").at(1), "S." + long_name + "1");
  EXPECT_EQ(xpath(junit, "//property[@name='proctor.uid']/@value").at(0), "S." + long_name + "1");
  support::expect_valid_reports(folder.path());
}

TEST_F(Reports, CarryTheShardPhasesLabelsAndSanitizerReports) {
  auto phase = result("S", "SetUpTestSuite", Outcome::errored, "died");
  phase.test.is_phase = true;
  phase.edit_evidence().labels.emplace_back("new");
  run.add_result(std::move(phase));
  auto survivor = result("S", "Overflows", Outcome::passed);
  survivor.edit_evidence().sanitizer_reports.push_back({.message = "signed overflow"});
  run.add_result(std::move(survivor));
  write();
  const std::string of_run = "[@name='proctor.shard' or @name='proctor.configuration']/@value";
  EXPECT_THAT(xpath(trx, "//Property" + of_run), ElementsAre("asan", "2/4"));
  EXPECT_THAT(xpath(trx, "//Details/@phase | //Details/*"),
              ElementsAre("true", "new", "signed overflow"));
  EXPECT_THAT(xpath(junit, "//property" + of_run), ElementsAre("asan", "2/4"));
  EXPECT_THAT(xpath(junit, "//testcase//property/@value"),
              ElementsAre("true", "new", "signed overflow"));
  EXPECT_THAT(jq(ctrf,
                 ".results | (.environment | .testEnvironment, .shardId), (.tests[].extra | "
                 ".phase, .labels[]?, .sanitizerReports[]? | values)"),
              ElementsAre("asan", "2/4", "true", "new", "signed overflow"));
  support::expect_valid_reports(folder.path());
}

TEST_F(Reports, CutLongTextsInTheMiddleToFitGitLab) {
  std::string text = "start ";
  while (text.size() < 100'000) text += "\x1b[31m語\x1b[0m語語語語語語";
  text += " end";
  for (int count = 0; count < 250; ++count)
    run.add_result(result("S", std::to_string(count), Outcome::failed, text));
  write();
  EXPECT_LT(file_size(junit), 30'000'000);
  EXPECT_THAT(xpath(junit, "//testcase[1]/*"),
              Each(AllOf(StartsWith("start 語"), EndsWith("語 end"), HasSubstr("語\n[... "),
                         HasSubstr("bytes cut ...]\n語"))));
}

TEST_F(Reports, SayThatAFileIsGoneBeforeTheTrxCouldTakeIt) {
  run.add_artifact({.path = folder / "gone.txt"});
  write();
  EXPECT_THAT(support::Trx{trx}.notes, HasSubstr("gone.txt is not attached to the TRX"));
}

TEST_F(Reports, TakeNoAttachmentFromOutsideTheirFolder) {
  const support::Scratch elsewhere;
  const auto outside = elsewhere.write("private.txt", "private");
  folder.write("attachments/1/good.txt", "good");
  folder.write("other.txt", "other");
  create_symlink(outside, folder / "attachments/1/link.txt");
  create_directory_symlink(elsewhere.path(), folder / "attachments/2");
  const std::string refused[] = {outside,
                                 "",
                                 "other.txt",
                                 "attachments/../other.txt",
                                 "attachments/1",
                                 "attachments/1/link.txt",
                                 "attachments/2/private.txt",
                                 "attachments/1/good.txt\0more"s};
  for (const std::string& path : refused) take_attachment(run, {"name", path, ""}, nullptr);
  EXPECT_EQ(run.facts().notes.size(), std::size(refused));
  take_attachment(run, {"name", "attachments/1/good.txt", ""}, nullptr);
  EXPECT_THAT(
      run.facts().artifacts,
      ElementsAre(testing::Field(&proctor::Artifact::path, folder / "attachments/1/good.txt")));
}

}  // namespace
