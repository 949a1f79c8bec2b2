#include "os/descendants.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "os/file.hpp"

namespace proctor::os {
namespace {

/// Negative without children; zero if none has ended; else the id of one that has. Reaps nothing.
pid_t ended_child() {
  siginfo_t information{};
  if (::waitid(P_ALL, 0, &information, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0) return -1;
  return information.si_pid;
}

}  // namespace

Descendants::Descendants() : spared_{children()} { ::prctl(PR_SET_CHILD_SUBREAPER, 1); }

std::vector<Descendants::Birth> Descendants::children() {
  std::vector<Birth> found;
  if (ended_child() < 0) return found;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator{"/proc", ignored}) {
    Birth birth{.pid = std::atoi(entry.path().filename().c_str())};
    // Only the kernel's word that it is our child counts: /proc may be another namespace's.
    siginfo_t information{};
    if (birth.pid <= 0 ||
        ::waitid(P_PID, birth.pid, &information, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0) {
      continue;
    }
    try {
      const std::string stat = read_file(entry.path() / "stat");
      // The start time is the twentieth field after the name, which may itself hold anything.
      std::size_t at = stat.rfind(')');
      for (int field = 0; field < 20 && at != std::string::npos; ++field) {
        at = stat.find(' ', at + 1);
      }
      if (at != std::string::npos) birth.start = std::strtoull(stat.c_str() + at, nullptr, 10);
    } catch (const std::system_error&) {
      birth.start = 0;
    }
    found.push_back(birth);
  }
  return found;
}

void Descendants::reap(HostProcess& host) {
  for (pid_t pid = 0; (pid = ended_child()) > 0;) {
    if (host.status()) return;
    if (::waitpid(pid, nullptr, WNOHANG | __WALL) <= 0) return;
  }
}

void Descendants::end_all() {
  // Only children are signalled, whose ids cannot be reused before we reap them. Each round's
  // orphans are the next round's children.
  for (bool ended_some = true; ended_some;) {
    std::vector<pid_t> killed;
    for (const Birth& child : children()) {
      if (std::ranges::find(spared_, child) == spared_.end() && ::kill(child.pid, SIGKILL) == 0) {
        killed.push_back(child.pid);
      }
    }
    for (const pid_t pid : killed) ::waitpid(pid, nullptr, __WALL);
    ended_some = !killed.empty();
  }
}

}  // namespace proctor::os
