#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "support/scratch.hpp"

namespace support {

using Arguments = std::vector<std::string>;

struct Finished {
  int exit_code = -1;  ///< -1 if it died by a signal.
  int signal = 0;
  std::string out;
  std::string err;
  long peak_memory_kib = 0;  ///< Of the largest process that was waited for.
  /// The working directory, which lives as long as this.
  std::shared_ptr<Scratch> scratch;

  /// Where a `Program` puts its results unless it is told otherwise.
  [[nodiscard]] std::filesystem::path results() const { return *scratch / "TestResults"; }
};
std::ostream& operator<<(std::ostream& stream, const Finished& finished);

/// A process that leads its own group. Destroying it kills the group if the process is still there.
class Running {
 public:
  Running(int pid, std::shared_ptr<Scratch> scratch, std::shared_ptr<Scratch> streams);
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running();

  [[nodiscard]] int pid() const { return pid_; }
  [[nodiscard]] const Scratch& scratch() const { return *scratch_; }
  [[nodiscard]] std::string out_so_far() const;
  void send(int signal) const;
  void send_to_group(int signal) const;
  /// Throws if it takes longer than `limit`.
  Finished wait(std::chrono::seconds limit = std::chrono::seconds{300});

 private:
  int pid_;
  bool reaped_ = false;
  std::shared_ptr<Scratch> scratch_;
  std::shared_ptr<Scratch> streams_;
};

/// Any program, run in a scratch directory with an environment that says nothing of CI, of coding
/// agents or of GoogleTest.
class Command {
 public:
  /// A name without a slash is looked up in PATH.
  explicit Command(std::filesystem::path program);

  Command& env(const std::string& name, std::string value);
  /// Shares a working directory with other commands.
  Command& in(std::shared_ptr<Scratch> scratch);
  Command& input(std::string text);
  /// Sends standard error to the same file as standard output.
  Command& merge_streams();
  /// Runs in the child, just before `exec`.
  Command& before_exec(std::function<void()> prepare);

  [[nodiscard]] const Scratch& scratch() const { return *scratch_; }
  [[nodiscard]] const std::shared_ptr<Scratch>& shared_scratch() const { return scratch_; }
  [[nodiscard]] const std::filesystem::path& path() const { return program_; }

  [[nodiscard]] Running start(const Arguments& arguments = {}) const;
  Finished run(const Arguments& arguments = {}) const;

 protected:
  std::filesystem::path program_;

 private:
  std::shared_ptr<Scratch> scratch_ = std::make_shared<Scratch>();
  std::map<std::string, std::string> environment_;
  std::string input_;
  bool merges_streams_ = false;
  std::function<void()> before_exec_;
};

/// One of tests/programs, placed in the scratch directory, so that its default results directory
/// and the search for its config start there.
class Program : public Command {
 public:
  explicit Program(std::string_view name);
};

/// Where the build put one of tests/programs.
[[nodiscard]] std::filesystem::path program_path(std::string_view name);

/// Waits until `condition` holds. Throws, naming `what`, if a minute passes first.
void wait_until(std::string_view what, const std::function<bool()>& condition);
/// False for a process that is gone, or has ended and only waits to be reaped.
[[nodiscard]] bool is_running(int pid);

}  // namespace support

/// For a test of a program's variant that cannot be built under this build's own sanitizer.
#define REQUIRE_PROGRAM(name)                                \
  if (!std::filesystem::exists(support::program_path(name))) \
  GTEST_SKIP() << (name) << " cannot be built with this build's sanitizer"
