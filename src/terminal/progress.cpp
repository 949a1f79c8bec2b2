#include "terminal/progress.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>

#include "os/system.hpp"

namespace proctor {
namespace {

constexpr std::size_t most_running_tests = 8;

/// Never too few: no character before U+1100 is wide.
std::size_t columns_of(std::uint32_t character) { return character < 0x1100 ? 1 : 2; }

struct Fitted {
  std::string text;
  std::size_t columns = 0;
};

/// A name that is too long loses its start, because names differ most at the end.
Fitted fit(std::string_view bytes, std::size_t room) {
  constexpr std::string_view dots = "...";
  const std::string text = inline_text(bytes);
  Fitted shortened;
  auto kept = text.end();
  std::size_t columns = 0;
  for (auto at = text.end(); at != text.begin();) {
    columns += columns_of(utf8::unchecked::prior(at));
    if (columns > room) {
      if (kept != text.end()) shortened.text.append(dots).append(kept, text.end());
      return shortened;
    }
    if (columns + dots.size() <= room) {
      kept = at;
      shortened.columns = columns + dots.size();
    }
  }
  return {text, columns};
}

/// Fills `room` columns with `name` and, if it fits beside some of that, `time` at the right.
void write_row(Page& page, std::string_view name, Duration time, std::size_t room) {
  constexpr std::size_t least_for_name = 8;
  const std::string right = " (" + whole_seconds(time) + ")";
  if (room < right.size() + least_for_name) {
    page << fit(name, room).text;
    return;
  }
  const Fitted left = fit(name, room - right.size());
  page << left.text << std::string(room - right.size() - left.columns, ' ')
       << Painted{Colour::faint, right};
}

void write_counts_row(Page& page, const RunFacts& facts, const Counts& counts, TimePoint now,
                      std::size_t room) {
  const std::string passed = std::to_string(counts.passed);
  const std::string failed = std::to_string(counts.failed);
  const std::string skipped = std::to_string(counts.skipped);
  const std::size_t columns = passed.size() + failed.size() + skipped.size() + 8;
  if (columns > room) return;
  page << "[" << Painted{Colour::green, "✓" + passed} << "/" << Painted{Colour::red, "x" + failed}
       << "/" << Painted{Colour::yellow, "↓" + skipped} << "] ";
  room -= columns;

  const Executable& executable = facts.executables.back();
  const std::string share = counts.planned == 0
                                ? std::to_string(counts.finished)
                                : fmt::format("{}/{}", counts.finished, counts.planned);
  constexpr std::size_t for_time = 10;
  std::string title = fmt::format("{} {} {}", executable.name, describe_target(executable), share);
  if (title.size() + for_time > room) title = executable.name + " " + share;
  if (title.size() + for_time > room) title = share;
  write_row(page, title, now - facts.start, room);
}

std::chrono::seconds seconds_from(const char* variable, std::chrono::seconds fallback) {
  const std::string_view text = os::variable(variable);
  const char* const end = text.data() + text.size();
  std::uint32_t seconds = 0;
  const auto [rest, error] = std::from_chars(text.data(), end, seconds);
  return error == std::errc{} && rest == end ? std::chrono::seconds{seconds} : fallback;
}

}  // namespace

void RunningTests::start(const TestStarted& started) {
  end_on(started.host);
  if (count_ == slots_.size()) slots_.emplace_back();
  RunningTest& slot = slots_[count_++];
  slot.host = started.host;
  slot.uid = started.test.uid;
  slot.start = started.start;
  slot.times_called_slow = 0;
}

void RunningTests::end(const Result& result) { end_on(result.host); }

void RunningTests::end_on(int host) {
  const std::span running = tests();
  const auto found = std::ranges::find(running, host, &RunningTest::host);
  if (found == running.end()) return;
  std::rotate(found, found + 1, running.end());
  --count_;
}

std::string draw_progress(const RunFacts& facts, const Counts& counts,
                          std::span<const RunningTest> running, TimePoint now,
                          os::TerminalSize size, bool has_colour) {
  // Terminals disagree about where the cursor is after the last column.
  const std::size_t room = size.columns - 1;
  Page page{has_colour};
  write_counts_row(page, facts, counts, now, room);

  constexpr std::string_view indent = "  ";
  if (room <= indent.size()) running = {};
  const std::size_t rows = std::min({running.size(), most_running_tests, size.rows - 1});
  for (std::size_t row = 0; row < rows; ++row) {
    const bool stands_for_rest = row > 0 && row + 1 == rows && rows < running.size();
    page << "\n" << indent;
    if (stands_for_rest) {
      page << fit(fmt::format("and {} more", running.size() - row), room - indent.size()).text;
    } else {
      write_row(page, running[row].uid, now - running[row].start, room - indent.size());
    }
  }
  if (rows > 0) page << "\x1b[" << rows << "A";
  return page.text() + "\r";
}

Heartbeat Heartbeat::from_environment() {
  return {seconds_from("MTP_PROGRESS_SILENCE_SECONDS", std::chrono::seconds{30}),
          seconds_from("MTP_PROGRESS_SLOW_TEST_SECONDS", std::chrono::seconds{60})};
}

void Heartbeat::write(Page& page, const RunFacts& facts, const Counts& counts,
                      std::span<RunningTest> running, TimePoint now) {
  for (RunningTest& test : running) {
    const auto limit = [&] { return slow_ * (std::int64_t{1} << test.times_called_slow); };
    const auto elapsed = std::chrono::floor<std::chrono::seconds>(now - test.start);
    if (slow_.count() == 0 || elapsed < limit()) continue;
    while (elapsed >= limit()) ++test.times_called_slow;
    page << Painted{Colour::yellow, "[slow]"} << " still running after " << whole_seconds(elapsed)
         << ": " << Inline{test.uid} << " (" << Inline{facts.executables.back().name} << ")\n";
  }

  if (counts.total() != completed_) {
    completed_ = counts.total();
    silent_since_ = now;
  }
  if (silence_.count() == 0 || now - std::max(silent_since_, facts.start) < silence_) return;
  silent_since_ = now;
  page << "running... " << completed_ << " completed, " << counts.failed << " failed";
  if (!running.empty()) page << " | active: " << Inline{running.front().uid};
  if (running.size() > 1) page << " and " << running.size() - 1 << " more";
  page << "\n";
}

}  // namespace proctor
