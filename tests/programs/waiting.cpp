// Wait.A passes. Wait.B starts a child and a grandchild that ignore SIGTERM, writes the three ids
// to the file `pids`, and does what THEN says; by default it waits for ever. Wait.C is next.
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "generated.hpp"

namespace {

namespace fs = std::filesystem;

[[noreturn]] void wait_for_ever() {
  while (true) ::pause();
}

void start_children() {
  const pid_t host = ::getpid();
  if (::fork() == 0) {
    std::signal(SIGTERM, SIG_IGN);
    std::signal(SIGINT, SIG_IGN);
    const pid_t child = ::getpid();
    if (::fork() == 0) {
      ::setsid();
      std::ofstream{"pids.part"} << host << ' ' << child << ' ' << ::getpid();
      fs::rename("pids.part", "pids");
    }
    wait_for_ever();
  }
  while (!fs::exists("pids")) ::usleep(100);
}

fs::path journal() {
  for (const auto& entry : fs::recursive_directory_iterator{"TestResults"}) {
    if (entry.path().filename() == "journal") return entry.path();
  }
  std::abort();
}

}  // namespace

TEST(Wait, A) { SUCCEED(); }

TEST(Wait, B) {
  const std::string_view then = variable("THEN");
  if (then == "pass") return;
  if (then == "ignore_signals") {
    std::signal(SIGTERM, SIG_IGN);
    std::signal(SIGINT, SIG_IGN);
  }
  if (then == "exit_zero_on_signal") std::signal(SIGTERM, [](int /*signal*/) { ::_exit(0); });
  if (then == "block_results") {
    fs::rename("TestResults", "Moved");
    std::ofstream{"TestResults"} << "in the way";
    return;
  }
  if (then == "truncate_journal") return fs::resize_file(journal(), 0);
  if (then == "scribble_on_journal") {
    std::fstream{journal(), std::ios::in | std::ios::out} << std::string(4096, '\xff');
    return;
  }

  std::puts("waiting");
  if (then == "alone") {
    std::ofstream{"pids.part"} << ::getpid();
    fs::rename("pids.part", "pids");
  } else {
    start_children();
  }
  if (then == "crash") std::abort();
  wait_for_ever();
}

TEST(Wait, C) { SUCCEED(); }
