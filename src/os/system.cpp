#include "os/system.hpp"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>
#include <system_error>

#include "os/file.hpp"

// Set by the linker around the executable's own code.
extern "C" const char __executable_start[] __attribute__((weak));
extern "C" const char __etext[] __attribute__((weak));
extern "C" void __tsan_init() __attribute__((weak));
extern "C" const char __gcov_master[] __attribute__((weak));
extern "C" const char __llvm_profile_runtime[] __attribute__((weak));
extern "C" const char llvm_gcov_init[] __attribute__((weak));

namespace proctor::os {
namespace {

int number_after(const std::string& text, std::string_view label, int fallback) {
  const auto at = text.find(label);
  return at == std::string::npos ? fallback : std::atoi(text.c_str() + at + label.size());
}

template <class Function>
bool is_in_executable(Function* function) {
  const auto address = reinterpret_cast<std::uintptr_t>(function);
  return address >= reinterpret_cast<std::uintptr_t>(__executable_start) &&
         address < reinterpret_cast<std::uintptr_t>(__etext);
}

}  // namespace

int process_id() noexcept { return ::getpid(); }

std::filesystem::path executable_path() {
  std::error_code error;
  // Started as `ld.so ./program`, the process's own link names the loader.
  auto path = std::filesystem::read_symlink("/proc/self/exe", error);
  if (!error && ::getauxval(AT_BASE) != 0) return path;
  return std::filesystem::absolute(reinterpret_cast<const char*>(::getauxval(AT_EXECFN)))
      .lexically_normal();
}

std::vector<std::string> original_arguments() {
  const std::string line = read_file("/proc/self/cmdline");
  std::vector<std::string> arguments;
  for (std::size_t at = 0; at < line.size(); at += arguments.back().size() + 1) {
    arguments.emplace_back(line.c_str() + at);
  }
  return arguments;
}

std::string machine_name() {
  utsname names{};
  ::uname(&names);
  const std::string_view name = names.nodename;
  return std::string{name.substr(0, name.find('.'))};
}

std::string user_name() {
  // Not getpwuid, which loads libraries and may ask a server.
  for (const char* name : {"UserName", "USER", "LOGNAME"}) {
    if (const auto value = variable(name); !value.empty()) return std::string{value};
  }
  return {};
}

std::string_view architecture() noexcept {
#if defined(__x86_64__)
  return "x64";
#elif defined(__aarch64__)
  return "arm64";
#elif defined(__i386__)
  return "x86";
#else
  return "unknown";
#endif
}

std::uint64_t random_number() noexcept {
  std::uint64_t number = 0;
  if (::getrandom(&number, sizeof number, GRND_NONBLOCK) == sizeof number) return number;
  // Early in boot there is no entropy yet, and these numbers only have to differ.
  return std::chrono::steady_clock::now().time_since_epoch().count() * 0x9e3779b97f4a7c15U +
         process_id();
}

std::string_view variable(const char* name) noexcept {
  const char* value = std::getenv(name);
  return value == nullptr ? std::string_view{} : value;
}

void set_variable(const std::string& name, const std::string& value) {
  if (::setenv(name.c_str(), value.c_str(), 1) != 0) throw_errno("set the variable", name);
}

void unset_variable(const char* name) { ::unsetenv(name); }

bool is_terminal(int fd) noexcept { return ::isatty(fd) == 1; }

bool is_alive(int pid) {
  if (pid <= 0) return false;
  try {
    const std::string status = read_file("/proc/" + std::to_string(pid) + "/status");
    return status.find("\nState:\tZ") == std::string::npos;
  } catch (const std::system_error&) {
    // /proc may hide other users' processes. Signal 0 only asks.
    return ::kill(pid, 0) == 0 || errno == EPERM;
  }
}

OwnStatus own_status() {
  try {
    const std::string status = read_file("/proc/self/status");
    return {.traced = number_after(status, "\nTracerPid:", 0) != 0,
            .threads = number_after(status, "\nThreads:", 1)};
  } catch (const std::system_error&) {
    return {};
  }
}

int last_process_id() noexcept {
  const Fd file{::open("/proc/loadavg", O_RDONLY | O_CLOEXEC)};
  std::array<char, 128> text{};
  if (!file || ::read(file.get(), text.data(), text.size() - 1) <= 0) return 0;
  const char* const last_field = std::strrchr(text.data(), ' ');
  return last_field == nullptr ? 0 : std::atoi(last_field);
}

bool has_coverage() noexcept {
  return __gcov_master != nullptr || __llvm_profile_runtime != nullptr || llvm_gcov_init != nullptr;
}

bool runs_under_valgrind() noexcept {
  return variable("LD_PRELOAD").find("/vgpreload_") != std::string_view::npos;
}

bool has_thread_sanitizer() noexcept { return __tsan_init != nullptr; }

bool parent_is_same_program() noexcept {
  struct stat own {};
  struct stat parent {};
  const std::string link = "/proc/" + std::to_string(::getppid()) + "/exe";
  return ::stat(link.c_str(), &parent) == 0 && ::stat("/proc/self/exe", &own) == 0 &&
         own.st_dev == parent.st_dev && own.st_ino == parent.st_ino;
}

bool runtime_is_ready_early() noexcept {
  // Clang links that allocator into the executable, and sets it up before any initialiser.
  if (has_thread_sanitizer() && is_in_executable(&std::malloc)) return true;
  // A static link registers its unwind tables, and a program's own allocator may set itself up,
  // among the static initialisers.
  return ::getauxval(AT_BASE) != 0 && !is_in_executable(&std::malloc) &&
         !is_in_executable(static_cast<void* (*)(std::size_t)>(&::operator new));
}

}  // namespace proctor::os
