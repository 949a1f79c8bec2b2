// Colours, the progress line on a real terminal, and the heartbeat elsewhere.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>

#include "support/command.hpp"

namespace {

using support::Arguments;
using support::Program;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Pty {
 public:
  explicit Pty(unsigned short columns) {
    if (::unlockpt(master_) != 0) throw std::runtime_error{"cannot open a pseudo-terminal"};
    resize(columns);
  }
  Pty(const Pty&) = delete;
  Pty& operator=(const Pty&) = delete;
  ~Pty() { ::close(master_); }

  void resize(unsigned short columns) const {
    const winsize size{.ws_row = 24, .ws_col = columns, .ws_xpixel = 0, .ws_ypixel = 0};
    ::ioctl(master_, TIOCSWINSZ, &size);
  }

  void show(support::Command& command) const {
    command.env("TERM", "xterm").before_exec([master = master_] {
      ::dup2(::ioctl(master, TIOCGPTPEER, O_WRONLY | O_NOCTTY | O_CLOEXEC), STDOUT_FILENO);
    });
  }

  /// All that has arrived, once that includes `text`.
  const std::string& wait_for(const std::string& text) {
    support::wait_until("the terminal shows " + text, [&] {
      std::array<char, 4096> buffer{};
      const ssize_t count = ::read(master_, buffer.data(), buffer.size());
      if (count > 0) received_.append(buffer.data(), count);
      return received_.find(text) != std::string::npos;
    });
    return received_;
  }

 private:
  int master_ = ::posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  std::string received_;
};

/// A run in which one test fails and the next waits until the gate is opened.
class WaitingRun : public testing::Test {
 protected:
  support::Running start(Arguments options = {}) {
    ::mkfifo(gate_.c_str(), 0600);
    options.insert(options.end(), {"--dialect=platform", "--gtest_filter=Waiting.*"});
    return program.env("GATE", gate_).start(options);
  }
  void open_gate() const { const std::ofstream opened{gate_}; }

  static void wait_for(const support::Running& run, const std::string& text) {
    support::wait_until(text, [&] { return run.out_so_far().find(text) != std::string::npos; });
  }

  Program program{"console"};

 private:
  std::filesystem::path gate_ = program.scratch() / "gate";
};

TEST_F(WaitingRun, ShowsTheFailureTheCountsAndTheRunningTestAtAnyWidth) {
  Pty terminal{100};
  terminal.show(program);
  auto run = start();
  EXPECT_THAT(terminal.wait_for("  Waiting.AtTheGateWithALongName "),
              ContainsRegex("Waiting.Fails.*✓0.*x1.*↓0.*console \\([^)]*\\) 1/2 "));
  terminal.resize(30);
  terminal.wait_for("\n  ...heGateWithALongName\x1b");
  open_gate();

  const std::string& all = terminal.wait_for("duration: ");
  EXPECT_THAT(all.substr(all.rfind("\x1b[J")), AllOf(HasSubstr("summary"), Not(HasSubstr("✓"))));
  EXPECT_EQ(run.wait().exit_code, 2);
}

TEST_F(WaitingRun, HasAHeartbeatInCi) {
  program.env("CI", "true").env("MTP_PROGRESS_SILENCE_SECONDS", "1");
  program.env("MTP_PROGRESS_SLOW_TEST_SECONDS", "1");
  auto run = start();
  wait_for(run, "running... 1 completed, 1 failed | active: Waiting.AtTheGateWithALongName\n");
  wait_for(run, "s: Waiting.AtTheGateWithALongName (console)\n");
  open_gate();
  EXPECT_THAT(run.wait().out, AllOf(HasSubstr("\x1b[31mfailed"), Not(HasSubstr("\r"))));
}

TEST_F(WaitingRun, IsDrawnInPlaceAnywhereIfAsked) {
  program.env("NO_COLOR", "1");
  auto run = start({"--ansi=on"});
  wait_for(run, "✓0");
  open_gate();
  EXPECT_EQ(run.wait().exit_code, 2);
}

TEST_F(WaitingRun, ShowsNoProgressIfAsked) {
  auto run = start({"--ansi=on", "--progress=off"});
  // A failure is printed on the tick that would draw the progress.
  wait_for(run, "Run it again");
  open_gate();
  EXPECT_THAT(run.wait().out, Not(ContainsRegex("✓|\r")));
}

TEST(Colour, OnATerminalYieldsToEachWayOfTurningItOff) {
  const auto is_coloured = [](const char* variable, const char* value, const char* option) {
    Pty terminal{80};
    Program program{"console"};
    terminal.show(program);
    auto run = program.env(variable, value).start({option, "--filter-uid=Mixed.Fails"});
    return terminal.wait_for("duration: ").find('\x1b') != std::string::npos;
  };
  EXPECT_TRUE(is_coloured("NO_COLOR", "", "--ansi=auto"));
  EXPECT_FALSE(is_coloured("NO_COLOR", "1", "--ansi=auto"));
  EXPECT_FALSE(is_coloured("TERM", "dumb", "--ansi=auto"));
  EXPECT_FALSE(is_coloured("CODEX_SANDBOX", "1", "--ansi=auto"));
  EXPECT_FALSE(is_coloured("CI", "true", "--ansi=off"));
  EXPECT_FALSE(is_coloured("CI", "true", "--no-ansi"));
}

}  // namespace
