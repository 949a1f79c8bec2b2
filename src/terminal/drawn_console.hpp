#pragma once

#include <proctor/framework.hpp>
#include <proctor/observer.hpp>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "terminal/console.hpp"

namespace proctor {

/// GoogleTest's console, drawn from the results of hosts that print none. As there, names and
/// output are passed on unchanged. Other frameworks get Proctor's own failures and summary.
class DrawnConsole {
 public:
  DrawnConsole(Console& console, Request::Look look) : console_{&console}, look_{look} {}

  void follow(const HostStarted& started);
  [[nodiscard]] bool draws(const Result& result) const {
    return is_drawing_ && !hosts_with_console_.contains(result.host);
  }
  void add(const ResultAdded& added, const Run& run);
  void inform(std::string_view text);
  void flush();
  /// Draws the summary, unless the only host has printed it.
  void finish(const Run& run);

 private:
  struct Tally {
    std::size_t tests = 0;
    std::size_t passed = 0;
    std::size_t disabled = 0;
    std::set<std::string_view> suites{};
    std::vector<std::string> skipped{};
    std::vector<std::string> kept_from_running{};
    std::vector<std::string> failed{};
    std::vector<std::string> flaky{};
    std::vector<Test> failed_phases{};

    void add(const Result& result);
    [[nodiscard]] bool was_kept_from_running(const Result& result) const;
  };
  enum class Hue : std::uint8_t { red = 1, green = 2, yellow = 3 };

  void draw(const Result& result, const Run& run);
  void draw_output(std::string_view output);
  void draw_line(Hue hue, std::string_view tag, std::string_view text);
  void draw_list(Hue hue, std::string_view tag, const std::vector<std::string>& names);
  [[nodiscard]] std::string time_of(Duration duration, std::string_view ending) const;

  Console* console_;
  Request::Look look_;
  bool has_colour_ = false;
  bool is_drawing_ = false;
  bool is_summary_withheld_ = false;
  bool has_replacements_ = false;
  std::set<int> hosts_with_console_;
  Tally tally_;
  std::string text_;
};

}  // namespace proctor
