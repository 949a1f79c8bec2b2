#include "support/command.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <utility>

namespace support {
namespace {

namespace fs = std::filesystem;

void open_as(int fd, const fs::path& path, int flags) {
  const int opened = ::open(path.c_str(), flags, 0600);
  ::dup2(opened, fd);
  if (opened != fd) ::close(opened);
}

std::vector<char*> pointers_to(Arguments& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
  constexpr std::size_t shown = 6000;
  return stream << "\nexit code " << finished.exit_code << ", signal " << finished.signal
                << "\n--- stdout\n"
                << finished.out.substr(0, shown) << "\n--- stderr\n"
                << finished.err.substr(0, shown);
}

Running::Running(int pid, std::shared_ptr<Scratch> scratch, std::shared_ptr<Scratch> streams)
    : pid_{pid}, scratch_{std::move(scratch)}, streams_{std::move(streams)} {}

Running::~Running() {
  if (reaped_) return;
  send_to_group(SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

std::string Running::out_so_far() const { return read_file(*streams_ / "out"); }

void Running::send(int signal) const {
  if (!reaped_) ::kill(pid_, signal);
}

void Running::send_to_group(int signal) const {
  if (!reaped_) ::killpg(pid_, signal);
}

Finished Running::wait(std::chrono::seconds limit) {
  pollfd ended{
      .fd = static_cast<int>(::syscall(SYS_pidfd_open, pid_, 0)), .events = POLLIN, .revents = 0};
  const int ready = ::poll(&ended, 1, static_cast<int>(limit.count() * 1000));
  ::close(ended.fd);
  if (ready == 0) throw std::runtime_error{"the process did not end; it printed:\n" + out_so_far()};

  int status = 0;
  rusage usage{};
  ::wait4(pid_, &status, 0, &usage);
  reaped_ = true;
  return {.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          .out = out_so_far(),
          .err = read_file(*streams_ / "err"),
          .peak_memory_kib = usage.ru_maxrss,
          .scratch = scratch_};
}

Command::Command(fs::path program) : program_{std::move(program)} {
  for (const char* name : {"PATH", "HOME", "TMPDIR"}) {
    if (const char* value = std::getenv(name)) environment_[name] = value;
  }
  environment_["LC_ALL"] = "C.UTF-8";
}

Command& Command::env(const std::string& name, std::string value) {
  environment_[name] = std::move(value);
  return *this;
}

Command& Command::in(std::shared_ptr<Scratch> scratch) {
  // A program that was placed in the old directory moves along.
  if (program_.parent_path() == scratch_->path() && scratch != scratch_) {
    const fs::path moved = *scratch / program_.filename().native();
    fs::rename(std::exchange(program_, moved), moved);
  }
  scratch_ = std::move(scratch);
  return *this;
}

Command& Command::input(std::string text) {
  input_ = std::move(text);
  return *this;
}

Command& Command::merge_streams() {
  merges_streams_ = true;
  return *this;
}

Command& Command::before_exec(std::function<void()> prepare) {
  before_exec_ = std::move(prepare);
  return *this;
}

Running Command::start(const Arguments& arguments) const {
  // Files, not pipes: a process that the program leaves behind must not keep the test waiting.
  auto streams = std::make_shared<Scratch>();
  streams->write("in", input_);
  streams->write("out", "");
  streams->write("err", "");
  Arguments words{program_.string()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  Arguments variables;
  for (const auto& [name, value] : environment_)
    variables.emplace_back(name).append("=").append(value);
  const auto argv = pointers_to(words);
  const auto envp = pointers_to(variables);

  const pid_t pid = ::fork();
  if (pid < 0) throw std::runtime_error{"cannot fork"};
  if (pid > 0) {
    ::setpgid(pid, pid);
    return {pid, scratch_, std::move(streams)};
  }
  ::setpgid(0, 0);
  for (const int signal : {SIGINT, SIGQUIT, SIGHUP, SIGPIPE}) std::signal(signal, SIG_DFL);
  const rlimit no_core{};
  ::setrlimit(RLIMIT_CORE, &no_core);
  open_as(STDIN_FILENO, *streams / "in", O_RDONLY);
  open_as(STDOUT_FILENO, *streams / "out", O_WRONLY | O_APPEND);
  open_as(STDERR_FILENO, *streams / (merges_streams_ ? "out" : "err"), O_WRONLY | O_APPEND);
  if (::chdir(scratch_->path().c_str()) == 0) {
    if (before_exec_) before_exec_();
    ::execvpe(program_.c_str(), argv.data(), envp.data());
  }
  std::perror(program_.c_str());
  ::_exit(127);
}

Finished Command::run(const Arguments& arguments) const { return start(arguments).wait(); }

Program::Program(std::string_view name) : Command{fs::path{}} {
  program_ = scratch() / name;
  std::error_code other_device;
  fs::create_hard_link(program_path(name), program_, other_device);
  if (other_device) fs::copy_file(program_path(name), program_);
}

fs::path program_path(std::string_view name) { return fs::path{PROGRAM_DIRECTORY} / name; }

void wait_until(std::string_view what, const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error{"waited in vain until " + std::string{what}};
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
}

bool is_running(int pid) {
  try {
    const std::string status = read_file("/proc/" + std::to_string(pid) + "/status");
    return !status.empty() && status.find("State:\tZ") == std::string::npos;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace support
