#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// Facts about this machine and this process.
namespace proctor::os {

[[nodiscard]] int process_id() noexcept;
[[nodiscard]] std::filesystem::path executable_path();
/// `argv` as the process was started, whatever `main` has done to it since.
[[nodiscard]] std::vector<std::string> original_arguments();
[[nodiscard]] std::string machine_name();
[[nodiscard]] std::string user_name();
/// `x64`, `arm64`, ...
[[nodiscard]] std::string_view architecture() noexcept;
[[nodiscard]] std::uint64_t random_number() noexcept;

/// Empty if unset.
[[nodiscard]] std::string_view variable(const char* name) noexcept;
void set_variable(const std::string& name, const std::string& value);
void unset_variable(const char* name);

[[nodiscard]] bool is_terminal(int fd) noexcept;
[[nodiscard]] bool is_alive(int pid);

struct OwnStatus {
  bool traced = false;
  int threads = 1;
};
[[nodiscard]] OwnStatus own_status();
[[nodiscard]] bool runs_under_valgrind() noexcept;
[[nodiscard]] bool has_thread_sanitizer() noexcept;
/// Whether this executable started this process too, as a test does to get a helper.
[[nodiscard]] bool parent_is_same_program() noexcept;
/// Whether allocation and exceptions work before the program's static initialisers have run.
[[nodiscard]] bool runtime_is_ready_early() noexcept;

/// The id that the system gave to a process or thread last; zero if unknown.
[[nodiscard]] int last_process_id() noexcept;
/// Within the affinity mask and the control group's quota.
[[nodiscard]] int usable_processors();
/// Whether the program counts its lines, and writes the counts at exit.
[[nodiscard]] bool has_coverage() noexcept;

}  // namespace proctor::os
