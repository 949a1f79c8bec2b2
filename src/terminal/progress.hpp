#pragma once

#include <chrono>
#include <proctor/observer.hpp>
#include <span>
#include <string>
#include <vector>

#include "os/terminal.hpp"
#include "terminal/page.hpp"

namespace proctor {

struct RunningTest {
  int host = 0;
  std::string uid{};
  TimePoint start{};
  int times_called_slow = 0;
};

/// The test that each host is in, oldest first.
class RunningTests {
 public:
  void start(const TestStarted& started);
  void end(const Result& result);
  [[nodiscard]] std::span<RunningTest> tests() { return {slots_.data(), count_}; }

 private:
  void end_on(int host);

  // Slots past the count keep their storage, so that a test costs no allocation.
  std::vector<RunningTest> slots_;
  std::size_t count_ = 0;
};

/// Lines to show in place, none as wide as the terminal. The cursor returns to their start, so
/// that neither a resize nor an echoed key makes the console erase other lines.
[[nodiscard]] std::string draw_progress(const RunFacts& facts, const Counts& counts,
                                        std::span<const RunningTest> running, TimePoint now,
                                        os::TerminalSize size, bool has_colour);

/// Signs of life for a log that cannot be drawn in place.
class Heartbeat {
 public:
  /// Zero turns either kind of line off.
  Heartbeat(std::chrono::seconds silence, std::chrono::seconds slow)
      : silence_{silence}, slow_{slow} {}
  [[nodiscard]] static Heartbeat from_environment();

  void write(Page& page, const RunFacts& facts, const Counts& counts,
             std::span<RunningTest> running, TimePoint now);

 private:
  std::chrono::seconds silence_;
  std::chrono::seconds slow_;
  std::size_t completed_ = 0;
  TimePoint silent_since_{};
};

}  // namespace proctor
