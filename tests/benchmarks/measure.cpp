#include "measure.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <map>
#include <stdexcept>
#include <system_error>

namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

pid_t start(const Launch& launch) {
  auto environment = launch.environment;
  environment.push_back(std::string{"PATH="} + std::getenv("PATH"));
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, 1, "stdout", O_WRONLY | O_CREAT | O_EXCL, 0600);
  pid_t pid = 0;
  const int error =
      ::posix_spawnp(&pid, launch.arguments[0].c_str(), &actions, nullptr,
                     pointers_to(launch.arguments).data(), pointers_to(environment).data());
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error{error, std::generic_category(), launch.arguments[0]};
  return pid;
}

bool has_ended(const Launch& launch, pid_t pid, int flags, rusage* usage = nullptr) {
  int status = 0;
  if (::wait4(pid, &status, flags, usage) != pid) return false;
  if (!WIFEXITED(status) || WEXITSTATUS(status) != launch.exit_code) {
    throw std::runtime_error{launch.arguments[0] + " ended with status " + std::to_string(status)};
  }
  return true;
}

double time_once(const Launch& launch, rusage* usage = nullptr) {
  ::unlink("stdout");
  const auto before = std::chrono::steady_clock::now();
  has_ended(launch, start(launch), 0, usage);
  const auto after = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::milli>{after - before}.count();
}

void note_peaks(pid_t pid, std::map<pid_t, double>& peaks) {
  const std::string id = std::to_string(pid);
  std::ifstream status{"/proc/" + id + "/status"};
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> peaks[pid];
  }
  std::ifstream children{"/proc/" + id + "/task/" + id + "/children"};
  for (pid_t child = 0; children >> child;) note_peaks(child, peaks);
}

}  // namespace

std::vector<double> median_times(const std::vector<Launch>& launches, int rounds) {
  // A first round warms the caches, and leaves the reports that a real run would replace.
  for (const Launch& launch : launches) time_once(launch);
  std::vector<std::vector<double>> times(launches.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < launches.size(); ++index) {
      times[index].push_back(time_once(launches[index]));
    }
  }
  std::vector<double> medians;
  for (auto& each : times) {
    std::ranges::sort(each);
    medians.push_back(each[each.size() / 2]);
  }
  return medians;
}

Usage run_once(const Launch& launch) {
  rusage usage{};
  const double milliseconds = time_once(launch, &usage);
  return {milliseconds, static_cast<double>(usage.ru_maxrss) / 1024};
}

double peak_memory(const Launch& launch) {
  ::unlink("stdout");
  const pid_t pid = start(launch);
  std::map<pid_t, double> peaks;
  while (!has_ended(launch, pid, WNOHANG)) note_peaks(pid, peaks);
  double sum = 0;
  for (const auto& [process, kibibytes] : peaks) sum += kibibytes / 1024;
  return sum;
}
