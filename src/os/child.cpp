#include "os/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "os/channel.hpp"
#include "os/file.hpp"
#include "os/signals.hpp"

namespace proctor {
namespace {

class Child final : public HostProcess {
 public:
  explicit Child(pid_t pid) : pid_{pid} {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): assigning these alternatives cannot throw
  ~Child() override {
    send(SIGKILL);
    while (!status_) wait(0);
  }

  [[nodiscard]] int id() const override { return pid_; }

  std::optional<ExitStatus> status() override {
    if (!status_) wait(WNOHANG);
    return status_;
  }

  void send(int signal) override {
    // Once the child is reaped, its id may be another process's.
    if (!status()) ::kill(pid_, signal);
  }

 private:
  void wait(int flags) {
    int status = 0;
    const pid_t ended = ::waitpid(pid_, &status, flags);
    if (ended < 0 && errno == ECHILD) {
      status_ = Signalled{SIGKILL};  // Killed while it was being examined, and reaped there.
    } else if (ended > 0 && WIFEXITED(status)) {
      status_ = Exited{WEXITSTATUS(status)};
    } else if (ended > 0 && WIFSIGNALED(status)) {
      status_ = Signalled{WTERMSIG(status)};
    }
  }

  pid_t pid_;
  std::optional<ExitStatus> status_;
};

void die_with(pid_t parent) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
}

std::vector<std::string> environment_with(const std::vector<Property>& changes) {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  for (const auto& [name, value] : changes) {
    const std::string prefix = name + '=';
    std::erase_if(environment, [&](const std::string& entry) { return entry.starts_with(prefix); });
    environment.push_back(prefix + value);
  }
  return environment;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::unique_ptr<HostProcess> os::fork_host(int standard_output, int standard_error) {
  std::fflush(nullptr);
  const pid_t parent = ::getpid();
  // Until the child has its own dispositions back, a signal would reach the controller's queue.
  sigset_t all{};
  sigset_t before{};
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t pid = ::fork();
  if (pid != 0) {
    const int cause = errno;
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
    errno = cause;
    if (pid < 0) throw_errno("start", "a test host");
    return std::make_unique<Child>(pid);
  }

  die_with(parent);
  redirect(STDOUT_FILENO, standard_output);
  redirect(STDERR_FILENO, standard_error);
  restore_signals();
  return nullptr;
}

int os::fork_copy() {
  std::fflush(nullptr);
  const pid_t parent = ::getpid();
  // A program that ignores SIGCHLD would never learn how its copy ended.
  static const auto own_action = [] {
    const struct sigaction standard {};
    struct sigaction previous {};
    ::sigaction(SIGCHLD, &standard, &previous);
    return previous;
  }();
  const pid_t pid = ::fork();
  if (pid < 0) throw_errno("start", "a process for a test");
  if (pid > 0) return pid;
  die_with(parent);
  ::sigaction(SIGCHLD, &own_action, nullptr);
  return 0;
}

ExitStatus os::await_copy(int pid) {
  int status = 0;
  while (::waitpid(pid, &status, 0) < 0) {
    if (errno != EINTR) throw_errno("wait for", "a test's process");
  }
  if (WIFEXITED(status)) return Exited{WEXITSTATUS(status)};
  return Signalled{WTERMSIG(status)};
}

ExitStatus os::run_in_silent_copy(const std::function<void()>& end) {
  const int pid = fork_copy();
  if (pid != 0) return await_copy(pid);
  const Fd nowhere = open_to_update("/dev/null");
  redirect(STDOUT_FILENO, nowhere.get());
  redirect(STDERR_FILENO, nowhere.get());
  end();
  std::abort();
}

inline namespace PROCTOR_ABI {

std::unique_ptr<HostProcess> start_process(const HostCommand& command) {
  auto arguments = command.arguments;
  auto environment = environment_with(command.environment);
  const auto argv = pointers_to(arguments);
  const auto envp = pointers_to(environment);

  // A successful exec closes this pipe; a failed one sends its cause.
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) os::throw_errno("create", "a pipe");
  const os::Fd cause_reader{ends[0]};
  os::Fd cause_writer{ends[1]};

  auto child = os::fork_host(command.standard_output, command.standard_error);
  if (!child) {
    ::execvpe(command.program.c_str(), argv.data(), envp.data());
    const int cause = errno;
    [[maybe_unused]] const ssize_t written = ::write(cause_writer.get(), &cause, sizeof cause);
    ::_exit(127);
  }
  cause_writer = os::Fd{};
  if (int cause = 0; ::read(cause_reader.get(), &cause, sizeof cause) == sizeof cause) {
    errno = cause;
    os::throw_errno("run", command.program.native());
  }
  return child;
}

std::string describe(const ExitStatus& status) {
  if (const auto* exited = std::get_if<Exited>(&status)) {
    return "exited with code " + std::to_string(exited->code);
  }
  const int signal = std::get<Signalled>(status).signal;
  const char* const meaning = ::sigdescr_np(signal);
  return "was killed by " + os::signal_name(signal) +
         (meaning != nullptr ? std::string{" ("} + meaning + ")" : "");
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
