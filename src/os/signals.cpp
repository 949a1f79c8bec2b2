#include "os/signals.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <vector>

#include "os/file.hpp"

namespace proctor::os {
namespace {

constexpr std::array caught{SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGUSR1,
                            SIGUSR2, SIGCHLD, SIGPIPE, SIGXFSZ, SIGALRM};

struct Queue {
  std::array<int, 2> pipe{-1, -1};
  std::array<struct sigaction, caught.size()> previous{};
  sigset_t previous_mask{};
  unsigned stop_limit = 0;
  int stop_code = 0;
  volatile std::sig_atomic_t stopping = 0;
};
constinit Queue queue;

bool asks_to_stop(int number) {
  return number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT;
}

void enqueue(int number, siginfo_t* information, void* /*context*/) {
  if (number == SIGPIPE || number == SIGXFSZ) return;
  // The loop is stuck, for example writing to a console that nobody reads.
  if (number == SIGALRM && queue.stopping != 0) ::_exit(queue.stop_code);

  const int saved = errno;
  const Signal signal{
      .number = number,
      .sender = information->si_pid,
      // A terminal's hang-up goes to the session's leader alone.
      .from_terminal = information->si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT),
      .asks_to_stop = asks_to_stop(number)};
  if (signal.asks_to_stop && queue.stopping == 0) {
    queue.stopping = 1;
    ::alarm(queue.stop_limit);
  }
  [[maybe_unused]] const ssize_t written = ::write(queue.pipe[1], &signal, sizeof signal);
  errno = saved;
}

}  // namespace

constexpr int terminate_signal = SIGTERM;
constexpr int kill_signal = SIGKILL;
constexpr int broken_pipe_signal = SIGPIPE;

void catch_signals(bool always_interrupt, std::chrono::seconds stop_limit, int stop_code) {
  if (::pipe2(queue.pipe.data(), O_CLOEXEC | O_NONBLOCK) != 0) throw_errno("create", "a pipe");
  queue.stop_limit = static_cast<unsigned>(stop_limit.count());
  queue.stop_code = stop_code;

  struct sigaction action {};
  action.sa_sigaction = enqueue;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP;
  sigset_t wanted{};
  for (std::size_t index = 0; index < caught.size(); ++index) {
    const int number = caught[index];
    struct sigaction& previous = queue.previous[index];
    ::sigaction(number, &action, &previous);
    const bool stays_ignored = previous.sa_handler == SIG_IGN && asks_to_stop(number) &&
                               !(always_interrupt && number == SIGINT);
    if (stays_ignored) ::sigaction(number, &previous, nullptr);
    ::sigaddset(&wanted, number);
  }
  ::pthread_sigmask(SIG_UNBLOCK, &wanted, &queue.previous_mask);
}

void restore_signals() noexcept {
  if (queue.pipe[0] < 0) return;
  for (std::size_t index = 0; index < caught.size(); ++index) {
    ::sigaction(caught[index], &queue.previous[index], nullptr);
  }
  for (int& end : queue.pipe) ::close(std::exchange(end, -1));
  ::pthread_sigmask(SIG_SETMASK, &queue.previous_mask, nullptr);
}

std::optional<Signal> take_signal() {
  Signal signal;
  while (::read(queue.pipe[0], &signal, sizeof signal) == sizeof signal) {
    if (signal.number != SIGCHLD) return signal;
  }
  return std::nullopt;
}

bool wait_for_event(std::span<const int> fds, std::chrono::milliseconds limit) {
  std::vector<pollfd> watched{{.fd = queue.pipe[0], .events = POLLIN, .revents = 0}};
  for (const int fd : fds) watched.push_back({.fd = fd, .events = POLLIN, .revents = 0});
  ::poll(watched.data(), watched.size(), static_cast<int>(limit.count()));
  return std::any_of(watched.begin() + 1, watched.end(),
                     [](const pollfd& fd) { return fd.revents != 0; });
}

std::string signal_name(int number) {
  const char* const name = ::sigabbrev_np(number);
  return name != nullptr ? std::string{"SIG"} + name : "signal " + std::to_string(number);
}

void die_by(int number) {
  ::prctl(PR_SET_DUMPABLE, 0);
  std::signal(number, SIG_DFL);
  sigset_t only{};
  ::sigaddset(&only, number);
  ::pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
  ::_exit(128 + number);  // Process 1 is immune to its own signals.
}

}  // namespace proctor::os
