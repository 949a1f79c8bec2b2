#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "os/file.hpp"
#include "os/system.hpp"

namespace proctor::os {
namespace {

std::string text_or_nothing(const std::filesystem::path& path) {
  try {
    return read_file(path);
  } catch (const std::system_error&) {
    return {};
  }
}

/// The processors that one control group's quota amounts to, rounded up; zero without a quota.
long quota_of(const std::filesystem::path& group) {
  std::string text = text_or_nothing("/sys/fs/cgroup" / group / "cpu.max");
  if (text.empty()) {
    const auto version_1 = "/sys/fs/cgroup/cpu" / group;
    text = text_or_nothing(version_1 / "cpu.cfs_quota_us") +
           text_or_nothing(version_1 / "cpu.cfs_period_us");
  }
  char* rest = nullptr;
  const long quota = std::strtol(text.c_str(), &rest, 10);
  const long period = std::strtol(rest, nullptr, 10);
  return quota > 0 && period > 0 ? (quota + period - 1) / period : 0;
}

std::filesystem::path own_control_group() {
  const std::string lines = "\n" + text_or_nothing("/proc/self/cgroup");
  for (const std::string_view start : {":cpu,cpuacct:/", ":cpu:/", "\n0::/"}) {
    const std::size_t at = lines.find(start);
    if (at == std::string::npos) continue;
    const std::size_t name = at + start.size();
    return lines.substr(name, lines.find('\n', name) - name);
  }
  return {};
}

}  // namespace

int usable_processors() {
  cpu_set_t allowed;
  long count = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  for (auto group = own_control_group();; group = group.parent_path()) {
    if (const long quota = quota_of(group); quota > 0) count = std::min(count, quota);
    if (!group.has_relative_path()) return static_cast<int>(count);
  }
}

}  // namespace proctor::os
