// What a dump holds, where it goes, and what is left when there can be none.

#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "support/crash_scene.hpp"

namespace {

using support::CrashScene;
using support::Program;
using support::read_file;
using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

constexpr std::uintmax_t mebibyte = 1 << 20;

support::Arguments dump_of_type(const char* type) {
  return {"--crashdump", "--crashdump-type", type};
}

TEST(Dump, OfStacksStaysSmallWithALargeHeapAndManyThreads) {
  for (const char* type : {"Mini", "Triage"}) {
    const CrashScene scene{Program{"crash_scenes"}, "FaultsAmongManyThreads", dump_of_type(type)};
    EXPECT_LT(file_size(scene.file(".dmp")), 5 * mebibyte) << type;
    EXPECT_THAT(scene.debug({"thread 200", "backtrace"}), HasSubstr("scene::idle")) << type;
  }
}

TEST(Dump, HoldsGlobalsByDefaultButNotAsTriage) {
  const auto global_in = [](const support::Arguments& options) {
    return CrashScene{Program{"crash_scenes"}, "Faults", options}.debug({"print scene::progress"});
  };
  EXPECT_THAT(global_in({"--crashdump"}), HasSubstr("$1 = 42"));
  EXPECT_THAT(global_in(dump_of_type("Triage")), Not(HasSubstr("$1 = 42")));
}

TEST(Dump, OfMemoryLeavesOutUntouchedPagesAndSanitizerShadow) {
  for (const char* program : {"crash_scenes", "crash_scenes_asan", "crash_scenes_tsan"}) {
    REQUIRE_PROGRAM(program);
    for (const char* type : {"Heap", "Full"}) {
      const CrashScene scene{Program{program}, "FaultsWithMemoryInUse", dump_of_type(type)};
      // The scene reserves a gibibyte, and a sanitizer terabytes.
      EXPECT_LT(file_size(scene.file(".dmp")), 300 * mebibyte) << program << " " << type;
      EXPECT_THAT(scene.debug({"print scene::heap_text", "print/d scene::reservation[1 << 29]",
                               "print/d scene::reservation[1 << 28]"}),
                  HasSubstr("\"in the heap\"\n$2 = 7\n$3 = 0\n"))
          << program << " " << type;
    }
  }
}

TEST(Dump, OfEveryTypeBlanksTheEnvironment) {
  for (const char* type : {"Mini", "Triage", "Heap", "Full"}) {
    const CrashScene scene{Program{"crash_scenes"}
                               .env("SCENE_TOKEN", "opens-every-door-0123456789")
                               .env("SCENE_PLAIN", "an-ordinary-value"),
                           "FaultsWithSecrets", dump_of_type(type)};
    const std::string bytes = read_file(scene.file(".dmp"));
    EXPECT_NE(bytes.find("Scene.FaultsWithSecrets"), std::string::npos) << type;
    for (const char* secret : {"opens-every", "door-012", "an-ordinary", "LATE=not-set"}) {
      EXPECT_EQ(bytes.find(secret), std::string::npos) << type << " holds " << secret;
    }
  }
}

TEST(Dump, AndItsCompanionsAreAttachedToTheReport) {
  const CrashScene scene{Program{"crash_scenes"}.before_exec([] { ::umask(0); }),
                         "Passes:*.Faults",
                         {"--crashdump", "--crash-report"}};
  support::expect_valid_trx(scene.trx.path);
  ASSERT_EQ(scene.trx.attachments.size(), 4);
  for (const auto& attachment : scene.trx.attachments) {
    const auto original = scene.run.results() / attachment.filename();
    EXPECT_TRUE(read_file(attachment) == read_file(original)) << attachment;
    EXPECT_THAT(scene.run.out, HasSubstr("- " + original.string() + "\n"));
    if (attachment.extension() != ".dmp") continue;
    EXPECT_EQ(status(attachment).permissions(), std::filesystem::perms{0600});
  }
  EXPECT_EQ(status(scene.file("_crash.dmp")).permissions(), std::filesystem::perms{0600});
  EXPECT_THAT(read_file(scene.file(".crash.console.log")),
              ContainsRegex("^Scene.Faults\nThe test host .*\nat scene::poke"));
  EXPECT_THAT(read_file(scene.file(".crash.sequence.log")),
              ContainsRegex("\nSTARTED\t[^\t]+\tScene.Passes\tPasses\n"
                            "ENDED\t[^\t]+\tScene.Passes\tPassed\n"
                            "STARTED\t[^\t]+\tScene.Faults\tFaults\n$"));
}

TEST(Dump, TakesTheGivenNameAndNeedsNoSequenceLog) {
  const CrashScene scene{
      Program{"crash_scenes"},
      "Faults",
      {"--crashdump", "--crashdump-filename", "%e-%p-{arch}-%t.dmp", "--crash-sequence", "off"}};
  const std::string& message = scene.failure().message;
  const int pid = std::stoi(message.substr(message.find("pid ") + 4));
  EXPECT_THAT(
      scene.file(".dmp").filename().string(),
      testing::MatchesRegex("crash_scenes-" + std::to_string(pid) + "-(x|arm)64-[0-9]{10}\\.dmp"));
  EXPECT_THAT(support::files_in(scene.run.results(), "sequence.log"), testing::IsEmpty());
}

void expect_no_dump_because(const CrashScene& scene, const std::string& reason) {
  const auto says_why = ContainsRegex("No crash dump could be written: [^\n]*" + reason);
  EXPECT_EQ(scene.run.exit_code, 7) << scene.run;
  EXPECT_THAT(scene.run.err, says_why);
  EXPECT_THAT(scene.trx.notes, says_why);
  EXPECT_THAT(scene.failure().message, HasSubstr("The test host"));
  for (const char* ending : {".dmp", ".tmp"}) {
    EXPECT_THAT(support::files_in(scene.run.results(), ending), testing::IsEmpty());
  }
  const auto named = [](const char* ending) {
    return testing::Property(&std::filesystem::path::native, EndsWith(ending));
  };
  EXPECT_THAT(scene.trx.attachments,
              testing::UnorderedElementsAre(named("sequence.log"), named("console.log")));
}

TEST(NoDump, OfAHostThatWasKilledOrExitedOrReplacedTheHandler) {
  Program program{"crash_scenes"};
  program.env("SCENE_SIGNAL", std::to_string(SIGKILL));
  expect_no_dump_because({program, "Raises"}, "SIGKILL");
  expect_no_dump_because({Program{"crash_scenes"}, "Exits"}, "exited with code 0");
  expect_no_dump_because({Program{"crash_scenes"}, "FaultsWithoutAHandler"}, "did not receive");
}

/// As a container's seccomp profile may.
void deny_ptrace() {
  std::array<sock_filter, 4> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter{.len = rules.size(), .filter = rules.data()};
  ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

TEST(NoDump, WherePtraceIsDenied) {
  const std::string reason = "ptrace.*Operation not permitted";
  expect_no_dump_because({Program{"crash_scenes"}.before_exec(deny_ptrace), "Faults"}, reason);
  expect_no_dump_because({Program{"crash_scenes"}, "FaultsWhenTraced"}, reason);
}

TEST(NoDump, WhereThereIsNoRoomStillLeavesTheStack) {
  const CrashScene scene{Program{"crash_scenes"}, "FaultsWhenFilesCannotGrow"};
  expect_no_dump_because(scene, "File too large");
  EXPECT_THAT(scene.failure().stack, AllOf(HasSubstr("scene::poke"), HasSubstr("TestBody")));
}

}  // namespace
