// Variants: asan ubsan
// SCRIPT lists tests, as `Suite.Test=action ...`, after INSTANT empty ones. Suites whose names
// start with `Fixture` have a set-up and a tear-down, which do what SET_UP and TEAR_DOWN say. Each
// step appends to the file `log`.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <fstream>
#include <map>
#include <proctor/attach.hpp>
#include <sstream>
#include <thread>

#include "generated.hpp"

namespace {

void note(const std::string& event, const std::string& name) {
  const std::string line = event + ' ' + name + ' ' + std::to_string(::getpid()) + ' ' +
                           std::string{variable("PROCTOR_SLOT")} + "- " +
                           std::string{variable("TEST_TMPDIR")} + "-\n";
  const int log = ::open("log", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (::write(log, line.data(), line.size()) < 0) std::abort();
  ::close(log);
}

bool is_first_time(const std::string& name) {
  return ::close(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600)) == 0;
}

[[noreturn]] void wait_for_ever() {
  while (true) ::pause();
}

void start_daemon() {
  int ready[2];
  if (::pipe(ready) != 0) std::abort();
  if (::fork() == 0) {
    std::signal(SIGTERM, SIG_IGN);
    ::setsid();
    if (::fork() != 0) ::_exit(0);
    note("daemon", "-");
    ::close(ready[1]);
    wait_for_ever();
  }
  ::close(ready[1]);
  if (char end = 0; ::read(ready[0], &end, 1) != 0) std::abort();
  ::close(ready[0]);
}

/// Returns once two tests are here at the same time.
void meet(const std::string& /*uid*/) {
  if (!is_first_time("first_to_meet")) is_first_time("second_to_meet");
  while (::access("second_to_meet", F_OK) != 0) ::usleep(200);
}

/// Prints, records and attaches its uid. Every test's file has the same name.
void leave_evidence(const std::string& uid) {
  std::printf("%s printed\n", uid.c_str());
  testing::Test::RecordProperty("Key", uid);
  const std::string folder = std::to_string(::getpid());
  ::mkdir(folder.c_str(), 0700);
  const std::string path = folder + "/same.txt";
  std::ofstream{path} << uid;
  proctor::attach(path);
}

struct Mock {
  MOCK_METHOD(void, call, ());
};

int state = 0;
void* volatile escaped = nullptr;
volatile int largest = INT_MAX;

struct Global {
  Global() = default;
  Global(const Global&) = delete;
  Global& operator=(const Global&) = delete;
  ~Global() {
    if (!variable("SCRIPT").empty()) note("destructor", "-");
  }
} const global;

using Uid = const std::string&;
const std::map<std::string, void (*)(Uid)> actions{
    {"", [](Uid) {}},
    {"fail", [](Uid uid) { FAIL() << uid; }},
    {"skip", [](Uid) { GTEST_SKIP(); }},
    {"crash", [](Uid) { std::abort(); }},
    {"kill", [](Uid) { std::raise(SIGKILL); }},
    {"exit", [](Uid) { std::exit(0); }},
    {"hang", [](Uid) { wait_for_ever(); }},
    {"nap", [](Uid) { ::usleep(20'000); }},
    {"doze", [](Uid) { ::usleep(120'000); }},
    {"stop", [](Uid) { std::raise(SIGSTOP); }},
    {"meet", meet},
    {"print", [](Uid uid) { std::printf("%s 1\n%s 2\n", uid.c_str(), uid.c_str()); }},
    {"evidence", leave_evidence},
    {"meet_with_evidence",
     [](Uid uid) {
       meet(uid);
       leave_evidence(uid);
     }},
    {"hang_with_evidence",
     [](Uid uid) {
       leave_evidence(uid);
       note("hang", uid);
       wait_for_ever();
     }},
    {"fail_then_hang",
     [](Uid uid) {
       ASSERT_FALSE(is_first_time(uid));
       actions.at("hang_with_evidence")(uid);
     }},
    {"fail_fatally_once", [](Uid uid) { ASSERT_FALSE(is_first_time(uid)); }},
    {"pollute", [](Uid) { ++state; }},
    {"need_clean", [](Uid) { EXPECT_EQ(state, 0); }},
    {"need_clean_of_two", [](Uid) { EXPECT_LT(state, 2); }},
    {"close_all", [](Uid) { ::closefrom(3); }},
    {"fail_once", [](Uid uid) { EXPECT_FALSE(is_first_time(uid)) << "the first time"; }},
    {"fail_alternately",
     [](Uid uid) {
       if (is_first_time(uid)) return;
       ::unlink(uid.c_str());
       FAIL() << "in process " << ::getpid();
     }},
    {"overflow_once",
     [](Uid uid) {
       if (is_first_time(uid)) FAIL() << largest + 1;
     }},
    {"crash_beside_other",
     [](Uid uid) {
       meet(uid);
       std::abort();
     }},
    {"hang_beside_other",
     [](Uid uid) {
       meet(uid);
       wait_for_ever();
     }},
    {"fail_thrice_then_crash",
     [](Uid) {
       for (const char* time : {"first", "second", "third"})
         ASSERT_FALSE(is_first_time(time)) << time;
       std::abort();
     }},
    {"protect_folder",
     [](Uid) {
       const std::string folder = testing::TempDir() + "protected";
       ASSERT_EQ(::mkdir(folder.c_str(), 0700), 0);
       ASSERT_TRUE(is_first_time(folder + "/file"));
       ASSERT_EQ(::chmod(folder.c_str(), 0), 0);
     }},
    {"pass_then_hang", [](Uid uid) { is_first_time(uid) ? void() : wait_for_ever(); }},
    {"clean_up", [](Uid) { state = 0; }},
    {"crash_once", [](Uid uid) { is_first_time(uid) ? std::abort() : void(); }},
    {"hang_once", [](Uid uid) { is_first_time(uid) ? wait_for_ever() : void(); }},
    {"fail_then_skip",
     [](Uid uid) {
       ASSERT_FALSE(is_first_time(uid));
       GTEST_SKIP();
     }},
    {"daemon", [](Uid) { start_daemon(); }},
    {"hang_with_company",
     [](Uid) {
       start_daemon();
       std::thread{wait_for_ever}.join();
     }},
    {"crash_with_company",
     [](Uid) {
       start_daemon();
       std::abort();
     }},
    {"fail_with_reserved_key",
     [](Uid) {
       testing::Test::RecordProperty("proctor.excused", "true");
       ADD_FAILURE();
     }},
    {"hang_at_exit",
     [](Uid) {
       std::atexit([] {
         note("hang", "exit");
         wait_for_ever();
       });
     }},
    {"leak_mock",
     [](Uid) {
       auto* const mock = new Mock;
       EXPECT_CALL(*mock, call());
       escaped = mock;
     }},
    {"leak_memory",
     [](Uid) {
       for (int block = 0; block < 10; ++block) escaped = std::malloc(1234);
     }},
    {"overflow", [](Uid) { largest = largest + 1; }},
};

struct Scripted : testing::Test {
  Scripted(std::string own_uid, void (*own_action)(Uid))
      : uid{std::move(own_uid)}, action{own_action} {}
  void TestBody() override {
    note("start", uid);
    action(uid);
    note("end", uid);
  }
  std::string uid;
  void (*action)(Uid);
};

struct WithFixture : Scripted {
  using Scripted::Scripted;
  static void SetUpTestSuite() {
    const std::string name = testing::UnitTest::GetInstance()->current_test_suite()->name();
    note("set_up", name);
    actions.at(std::string{variable("SET_UP")})(name);
  }
  static void TearDownTestSuite() { actions.at(std::string{variable("TEAR_DOWN")})("tear_down"); }
};

struct Environment : testing::Environment {
  void SetUp() override { actions.at(std::string{variable("ENVIRONMENT")})("environment"); }
};

template <class Fixture>
void add_scripted(const std::string& uid, void (*action)(Uid)) {
  const std::size_t dot = uid.find('.');
  testing::RegisterTest(uid.substr(0, dot).c_str(), uid.substr(dot + 1).c_str(), nullptr, nullptr,
                        __FILE__, __LINE__, [=] {
                          return new Fixture{uid, action};
                        });
}

const bool registered = [] {
  testing::AddGlobalTestEnvironment(new Environment);
  add_instant_tests("INSTANT");
  std::istringstream script{std::string{variable("SCRIPT")}};
  for (std::string word; script >> word;) {
    std::string uid = word.substr(0, word.find('='));
    const auto action = actions.at(word.substr(std::min(word.size(), uid.size() + 1)));
    if (uid.ends_with("OfProcess")) uid += std::to_string(::getpid());
    (uid.starts_with("Fixture") ? add_scripted<WithFixture> : add_scripted<Scripted>)(uid, action);
  }
  return true;
}();

}  // namespace
