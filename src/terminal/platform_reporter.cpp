#include <fmt/format.h>

#include <optional>
#include <utility>

#include "settings/core_options.hpp"
#include "terminal/highlights.hpp"
#include "terminal/labelled.hpp"
#include "terminal/notes.hpp"
#include "terminal/progress.hpp"
#include "terminal/reporters.hpp"
#include "terminal/style.hpp"
#include "terminal/summary.hpp"
#include "terminal/surroundings.hpp"

namespace proctor {
namespace {

constexpr std::size_t most_unprinted_bytes = 64 << 10;

std::size_t count_from(const Settings& settings, const Option& option) {
  return static_cast<std::size_t>(settings.integer(option).value_or(0));
}

class PlatformReporter final : public Observer {
 public:
  PlatformReporter(Console& console, const Settings& settings, bool shares_console)
      : console_{console},
        settings_{settings},
        style_{choose_style(settings, console.output())},
        is_in_process_{shares_console},
        lists_flaky_{settings.boolean(options::show_flaky_tests)},
        page_{style_.has_colour},
        slowest_{count_from(settings, options::show_slowest_tests)} {
    if (is_in_process_ && style_.progress == ProgressKind::in_place) {
      style_.progress = ProgressKind::heartbeat;
    }
  }

  void on(const Event& event, Run& run) override {
    std::visit([&](const auto& happened) { this->handle(happened, run); }, event);
  }

 private:
  template <class Other>
  void handle(const Other& /*event*/, Run& /*run*/) {}

  void handle(const RunStarted& /*event*/, Run& run) {
    run.require(Need::output);
    if (style_.has_banner) write_banner(run.facts());
    print();
    if (settings_.boolean(options::no_progress) && !surroundings::is_ci()) {
      print_problem(console_, Severity::warning, "--no-progress is deprecated; use --progress off");
    }
  }

  void handle(const TestStarted& started, Run& /*run*/) { running_.start(started); }

  void handle(const ResultAdded& added, Run& run) {
    const Result& result = added.result;
    running_.end(result);
    failed_.add(result);
    slowest_.add(result);
    has_replacements_ = has_replacements_ || added.is_replacement;
    if (lists_flaky_) flaky_.add(result);

    write_block(result, run);
    // In process, the next test may hang or crash before any tick.
    if (page_.text().size() > (is_in_process_ ? 0 : most_unprinted_bytes)) print();
  }

  void handle(const ResultSetAside& ended, Run& /*run*/) {
    const Result& result = ended.result;
    running_.end(result);
    if (result.test.is_phase) return;
    ++set_aside_.finished;
    if (is_failure(result.outcome)) {
      ++set_aside_.failed;
    } else {
      ++(result.outcome == Outcome::passed ? set_aside_.passed : set_aside_.skipped);
    }
  }

  // Examining the host may take long.
  void handle(const HostHeld& /*event*/, Run& /*run*/) { print(); }
  void handle(const HostHung& /*event*/, Run& /*run*/) { print(); }

  void handle(const NoteAdded& added, Run& /*run*/) {
    const Note& note = added.note;
    if (note.severity == Severity::information) page_ << Lines{note.text};
    print();
    if (note.severity != Severity::information) print_problem(console_, note.severity, note.text);
  }

  void handle(const Tick& /*event*/, Run& run) {
    const TimePoint now = std::chrono::system_clock::now();
    // A driver's trials are in no plan, and have no results until it has drawn its conclusion.
    const Counts& counts = run.facts().counts.planned == 0 ? set_aside_ : run.facts().counts;
    if (style_.progress == ProgressKind::in_place) {
      return print(draw_progress(run.facts(), counts, running_.tests(), now,
                                 os::terminal_size(console_.output()), style_.has_colour));
    }
    if (style_.progress == ProgressKind::heartbeat) {
      heartbeat_.write(page_, run.facts(), counts, running_.tests(), now);
    }
    print();
  }

  void handle(const RunFinishing& /*event*/, Run& run) {
    write_output_outside_tests(page_, run, style_.detail.shows_passed);
    print();
  }

  void handle(const RunFinished& /*event*/, Run& run) {
    const RunFacts& facts = run.facts();
    if (has_replacements_) list_afresh(facts);
    if (!write_labelled_failures(page_, facts)) failed_.write(page_);
    flaky_.write(page_);
    write_slow_results(page_, facts);
    write_incompleteness(page_, facts);
    write_artifacts(page_, facts,
                    is_in_process_ ? "In process file artifacts produced:"
                                   : "Out of process file artifacts produced:");
    write_summary(page_, facts,
                  {.flaky = flaky_.count(),
                   .fails_on_flaky = settings_.boolean(options::fail_on_flaky),
                   .minimum_expected = count_from(settings_, options::minimum_expected_tests)});
    slowest_.write(page_);
    print();
  }

  void list_afresh(const RunFacts& facts) {
    failed_ = {};
    slowest_ = SlowestTests{count_from(settings_, options::show_slowest_tests)};
    for (const Result& result : facts.results) {
      failed_.add(result);
      slowest_.add(result);
    }
  }

  /// Empty lines set a failure apart from the results around it.
  void write_block(const Result& result, const Run& run) {
    Page block{style_.has_colour};
    write_result(block, result, run, style_.detail);
    if (block.text().empty()) return;
    const bool failed = is_failure(result.outcome);
    if (last_block_failed_ && (failed || *last_block_failed_)) page_ << "\n";
    last_block_failed_ = failed;
    page_ << block.text();
    if (failed && !result.test.is_phase && run.facts().rerun_command) {
      page_ << "  " << Painted{Colour::faint, "Run it again:"} << " "
            << run.facts().rerun_command(result.test) << "\n";
    }
  }

  void write_banner(const RunFacts& facts) {
    const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(facts.start)};
    page_ << Painted{Colour::faint,
                     fmt::format("Proctor " PROCTOR_VERSION " (UTC {:04}-{:02}-{:02})",
                                 int{date.year()}, unsigned{date.month()}, unsigned{date.day()})}
          << "\n";
  }

  void print(std::string progress = {}) {
    console_.print(page_.text(), std::move(progress));
    page_.clear();
  }

  Console& console_;
  Settings settings_;
  Style style_;
  bool is_in_process_;
  bool lists_flaky_;
  bool has_replacements_ = false;
  Page page_;
  std::optional<bool> last_block_failed_;
  RunningTests running_;
  Counts set_aside_;
  Heartbeat heartbeat_ = Heartbeat::from_environment();
  FailedTests failed_;
  SlowestTests slowest_;
  FlakyTests flaky_;
};

}  // namespace

std::unique_ptr<Observer> make_platform_reporter(Console& console, const Settings& settings,
                                                 bool shares_console) {
  return std::make_unique<PlatformReporter>(console, settings, shares_console);
}

}  // namespace proctor
