#include "os/descendants.hpp"

#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <system_error>

namespace proctor::os {
namespace {

constexpr int only_ask = WEXITED | WNOHANG | WNOWAIT | __WALL;

/// Negative without children; zero if none has ended; else the id of one that has. Reaps nothing.
pid_t ended_child() {
  siginfo_t information{};
  return ::waitid(P_ALL, 0, &information, only_ask) != 0 ? -1 : information.si_pid;
}

/// Only the kernel's word counts: /proc may be another namespace's.
bool is_child(int pid) {
  siginfo_t information{};
  return pid > 0 && ::waitid(P_PID, pid, &information, only_ask) == 0;
}

std::string read_of_process(int pid, std::string_view name) {
  try {
    return read_file(std::filesystem::path{"/proc"} / std::to_string(pid) / name);
  } catch (const std::system_error&) {
    return {};
  }
}

std::vector<int> all_process_ids() {
  std::vector<int> ids;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator{"/proc", ignored}) {
    if (const int pid = std::atoi(entry.path().filename().c_str()); pid > 0) ids.push_back(pid);
  }
  return ids;
}

bool is_among(const std::vector<Relative>& processes, const Relative& process) {
  return std::ranges::any_of(processes, [&](const Relative& other) {
    return other.pid == process.pid && other.birth == process.birth;
  });
}

bool bears_marks_of(const Family& family, int pid) {
  for (const char* stream : {"/fd/1", "/fd/2"}) {
    struct stat status {};
    if (::stat(("/proc/" + std::to_string(pid) + stream).c_str(), &status) == 0 &&
        std::ranges::count(family.pipes, FileIdentity{status.st_dev, status.st_ino}) > 0) {
      return true;
    }
  }
  return !family.mark.empty() &&
         read_of_process(pid, "environ").find(family.mark) != std::string::npos;
}

}  // namespace

Relative look_up(int pid) {
  const std::string stat = read_of_process(pid, "stat");
  // The name may itself hold anything.
  const std::size_t open = stat.find('(');
  std::size_t at = stat.rfind(") ");
  if (at == std::string::npos || at + 4 > stat.size()) return {};
  Relative process{.pid = pid,
                   .parent = std::atoi(stat.c_str() + at + 3),
                   .state = stat[at + 2],
                   .name = stat.substr(open + 1, at - open - 1)};
  constexpr int fields_to_birth = 20;
  for (int field = 0; field < fields_to_birth && at != std::string::npos; ++field) {
    at = stat.find(' ', at + 1);
  }
  if (at != std::string::npos) process.birth = std::strtoull(stat.c_str() + at, nullptr, 10);
  return process;
}

Descendants::Descendants() {
  spared_ = find({}, {});
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void Descendants::reap(const std::function<bool(int pid)>& reaps_host) {
  for (pid_t pid = 0, last = 0; (pid = ended_child()) > 0 && pid != last; last = pid) {
    if (!reaps_host(pid)) ::waitpid(pid, nullptr, WNOHANG | __WALL);
  }
}

std::vector<Relative> Descendants::find(const Family& family,
                                        const std::vector<Relative>& known) const {
  std::vector<Relative> members;
  if (ended_child() < 0) return members;
  const std::vector<int> ids = all_process_ids();
  for (const int pid : ids) {
    if (std::ranges::count(family.other_hosts, pid) > 0 || !is_child(pid)) continue;
    Relative child = look_up(pid);
    child.pid = pid;
    if (pid == family.host) {
      members.insert(members.begin(), std::move(child));
    } else if (!is_among(spared_, child) && (family.other_hosts.empty() || is_among(known, child) ||
                                             bears_marks_of(family, pid))) {
      members.push_back(std::move(child));
    }
  }
  if (members.empty()) return members;

  std::vector<Relative> everyone;
  everyone.reserve(ids.size());
  for (const int pid : ids) everyone.push_back(look_up(pid));
  for (std::size_t index = 0; index < members.size(); ++index) {
    for (Relative& process : everyone) {
      if (process.parent != members[index].pid) continue;
      members.push_back(process);
      process.parent = 0;
    }
  }
  return members;
}

std::vector<Relative> Descendants::members_of(const Family& family) const {
  return find(family, {});
}

void Descendants::end(const Family& family, std::vector<Relative> known) const {
  // Only children are signalled, whose ids cannot be reused before we reap them. Each round's
  // orphans are the next round's children.
  while (true) {
    std::vector<pid_t> killed;
    for (const Relative& member : find(family, known)) {
      if (!is_among(known, member)) known.push_back(member);
      if (member.pid != family.host && is_child(member.pid) && ::kill(member.pid, SIGKILL) == 0) {
        killed.push_back(member.pid);
      }
    }
    if (killed.empty()) return;
    for (const pid_t pid : killed) ::waitpid(pid, nullptr, __WALL);
  }
}

}  // namespace proctor::os
