// `proctor recover` on tests/cli/format-1: what a killed run left in format version 1, given
// `--isolation=test --parallel=1` and `with_reports`. These files must never be made anew.

#include <fstream>

#include "cli/recovering.hpp"

namespace cli {
namespace {

class StoredRun : public testing::Test {
 protected:
  StoredRun() { restore(); }

  void restore() const {
    remove_all(results_);
    create_directory(results_);
    copy(support::source_directory() / "tests/cli/format-1", results_,
         std::filesystem::copy_options::recursive);
    rename(results_ / "run", folder_);
  }

  void flip(const char* file, std::uintmax_t offset) const {
    std::string bytes = support::read_file(folder_ / file);
    bytes.at(offset) ^= 3;
    std::ofstream{folder_ / file, std::ios::binary} << bytes;
  }

  /// Whatever is wrong with the files, no result is made up, and the report is not green.
  void expect_honest_report() const {
    const Finished recovery = recover(results_);
    ASSERT_EQ(recovery.exit_code, 0) << recovery;
    const Trx trx{support::only_file_in(results_, ".trx")};
    EXPECT_THAT(trx.names_with("Failed"), Not(testing::IsEmpty()));
    EXPECT_THAT(trx.names_with("Passed"), testing::IsSubsetOf({"S.Plain", "S.Rich"}));
    EXPECT_THAT(trx.notes, HasSubstr("incomplete"));
    if (trx.results.size() < 6) {
      EXPECT_THAT(recovery.err, HasSubstr("may be missing"));
    }
  }

  support::Scratch scratch_;
  std::filesystem::path results_ = scratch_ / "results";
  std::filesystem::path folder_ = results_ / ".proctor-stored";
};

TEST_F(StoredRun, OfFormatVersion1StaysReadable) {
  const Trx trx = recovered(results_);
  EXPECT_THAT(trx.names(),
              ElementsAre("S.Plain", "S.Rich", "S.Fails", "S.Skips", "S.Crashes", "S.Hangs"));
  EXPECT_THAT(trx.names_with("Passed"), ElementsAre("S.Plain", "S.Rich"));
  EXPECT_THAT(trx.names_with("Failed"), ElementsAre("S.Fails", "S.Crashes", "S.Hangs"));
  EXPECT_THAT(trx.at("S.Crashes").message, HasSubstr("SIGABRT"));
  EXPECT_THAT(trx.notes, HasSubstr("Tests not run: 1."));
  expect_evidence(trx, "S.Rich");
  expect_evidence(trx, "S.Hangs");
}

TEST_F(StoredRun, WithACutJournalGivesWhatIsLeftAndIsKept) {
  resize_file(folder_ / "journal", support::read_file(folder_ / "journal").rfind("Hangs"));
  for (int recovery = 0; recovery < 2; ++recovery) {
    const Trx trx = recovered(results_);
    EXPECT_THAT(trx.notes, HasSubstr("journal is cut at byte"));
    EXPECT_THAT(trx.names_with("Passed"), ElementsAre("S.Plain", "S.Rich"));
    EXPECT_THAT(trx.notes, HasSubstr("Tests not run: 2."));
  }
}

TEST_F(StoredRun, WithoutItsJournalGivesWhatTheLedgerHas) {
  remove(folder_ / "journal");
  const Trx trx = recovered(results_);
  EXPECT_THAT(trx.notes, HasSubstr("journal is missing"));
  EXPECT_THAT(trx.names(), ElementsAre("S.Rich", "S.Fails", "S.Crashes"));
}

TEST_F(StoredRun, IsNeverGreenWhereverAFileIsCutOrChanged) {
  for (const char* file : {"journal", "ledger", "unfinished"}) {
    const std::size_t size = support::read_file(folder_ / file).find_last_not_of('\0');
    for (std::size_t offset = 0; offset < size; offset += 101) {
      SCOPED_TRACE(file + (" at " + std::to_string(offset)));
      resize_file(folder_ / file, offset);
      expect_honest_report();
      restore();
      flip(file, offset);
      expect_honest_report();
      restore();
    }
  }
}

TEST_F(StoredRun, OfAnUnknownVersionIsAnErrorThatSparesOtherRuns) {
  for (const std::string file : {"ledger", "journal"}) {
    SCOPED_TRACE(file);
    restore();
    create_directory(results_ / "other");
    copy(folder_, results_ / "other/.proctor-stored");
    flip(file.c_str(), 9);
    const Finished recovery = recover(results_);
    EXPECT_EQ(recovery.exit_code, 1);
    EXPECT_THAT(recovery.err, HasSubstr(file + " has format version 769"));
    EXPECT_TRUE(exists(folder_ / file));
    EXPECT_FALSE(exists(results_ / "r.trx"));
    EXPECT_THAT(Trx{results_ / "other/r.trx"}.notes, HasSubstr("same.txt is not attached"));
  }
}

TEST_F(StoredRun, TakesNoAttachmentFromOutsideItsDirectory) {
  rename(results_ / "attachments", scratch_ / "outside");
  create_directory_symlink(scratch_ / "outside", results_ / "attachments");
  EXPECT_THAT(recovered(results_).notes, HasSubstr("same.txt is not attached"));
  EXPECT_THAT(support::jq(results_ / "r.json", ".results.tests[].attachments[]?"),
              testing::IsEmpty());
}

TEST_F(StoredRun, IsKeptUntilItsReportsAreWritten) {
  create_directories(results_ / "r.json");
  create_directories(results_ / "r_recovered-2f2aa1ac.json");
  EXPECT_EQ(recover(results_).exit_code, 1);
  EXPECT_TRUE(exists(folder_ / "ledger"));
}

}  // namespace
}  // namespace cli
