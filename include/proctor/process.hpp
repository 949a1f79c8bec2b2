#pragma once

#include <cstdint>
#include <filesystem>
#include <proctor/result.hpp>
#include <proctor/version.hpp>
#include <string>
#include <variant>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

struct Exited {
  int code = 0;
};
struct Signalled {
  int signal = 0;
};
using ExitStatus = std::variant<Exited, Signalled>;

/// Such as `exited with code 3` or `was killed by SIGSEGV (Segmentation fault)`.
[[nodiscard]] std::string describe(const ExitStatus& status);

struct ThreadStack {
  int id = 0;
  std::string name{};
  bool crashed = false;
  std::vector<Frame> frames{};  ///< Innermost first, without Proctor's own.
};

enum class DumpType : std::uint8_t { mini, triage, heap, full };

/// A process that is held still. Members throw `std::exception` with the cause when they fail.
class Process {
 public:
  Process() = default;
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  virtual ~Process() = default;

  [[nodiscard]] virtual int id() const = 0;
  /// As the system lists it, which may cut it short.
  [[nodiscard]] virtual std::string name() const = 0;
  /// The thread that crashed comes first.
  [[nodiscard]] virtual std::vector<ThreadStack> stacks() = 0;
  /// Writes a dump that only its owner can read. On failure no file is left. One that would be
  /// larger than `most_bytes` fails at once, with `std::length_error`.
  virtual void dump(DumpType type, const std::filesystem::path& path, std::uint64_t most_bytes) = 0;
};

}  // namespace PROCTOR_ABI
}  // namespace proctor
