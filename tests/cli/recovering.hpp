#pragma once

#include <csignal>

#include "cli/merging.hpp"
#include "support/crowd.hpp"
#include "support/readers.hpp"

namespace cli {

using testing::AllOf;
using testing::UnorderedElementsAre;

inline Finished recover(const std::filesystem::path& directory) {
  return support::Command{PROCTOR_COMMAND}.run({"recover", directory});
}

/// The folders that runs have left in `results`.
inline std::vector<std::filesystem::path> run_folders(const std::filesystem::path& results) {
  std::vector<std::filesystem::path> folders;
  if (exists(results)) folders = support::files_in(results);
  std::erase_if(folders, [](const std::filesystem::path& path) {
    return !path.filename().string().starts_with(".proctor-") || !is_directory(path);
  });
  return folders;
}

/// Waits until these tests hang, and the controller has saved what they printed.
inline void await_hanging(const support::Running& running, const Arguments& uids) {
  for (const std::string& uid : uids) {
    support::wait_until(uid + " to hang", [&] {
      return std::ranges::count(logged(running.scratch(), "hang"), uid,
                                &support::LoggedStep::name) > 0 &&
             std::ranges::any_of(run_folders(running.scratch() / "TestResults"), [&](auto& folder) {
               const auto saved = folder / "unfinished";
               return exists(saved) &&
                      support::read_file(saved).find(uid + " printed") != std::string::npos;
             });
    });
  }
}

inline Finished kill_tree(support::Running& running) {
  running.send_to_group(SIGKILL);
  return running.wait();
}

inline Finished killed_in(const Arguments& uids, const support::Command& program,
                          const Arguments& arguments = support::with_reports()) {
  auto running = program.start(arguments);
  await_hanging(running, uids);
  return kill_tree(running);
}

/// Expects `recover` to succeed and to call the run incomplete.
inline Trx recovered(const std::filesystem::path& results) {
  const Finished recovery = recover(results);
  EXPECT_EQ(recovery.exit_code, 0) << recovery;
  EXPECT_THAT(recovery.out, HasSubstr("Incomplete: "));
  Trx trx{results / "r.trx"};
  EXPECT_EQ(trx.outcome, "Failed");
  EXPECT_THAT(trx.notes, HasSubstr("recovered from its journals"));
  return trx;
}

/// Of a test of tests/programs/crowd.cpp that leaves evidence.
inline void expect_evidence(const Trx& trx, const std::string& uid) {
  EXPECT_EQ(trx.at(uid).out, uid + " printed\n");
  // Properties are collected when a test ends or fails.
  if (trx.at(uid).outcome == "Passed") {
    EXPECT_THAT(trx.at(uid).properties, testing::Contains(testing::Pair("Key", uid)));
  }
  const auto results = trx.path.parent_path();
  const auto files = support::jq(results / "r.json", ".results.tests[] | select(.name == \"" + uid +
                                                         "\").attachments[]?.path");
  ASSERT_THAT(files, ElementsAre(testing::StartsWith(results / "attachments/")));
  EXPECT_EQ(support::read_file(files.front()), uid);
}

}  // namespace cli
