#include <algorithm>

#include "terminal/drawn_console.hpp"
#include "terminal/labelled.hpp"
#include "terminal/notes.hpp"
#include "terminal/reporters.hpp"
#include "terminal/result_text.hpp"
#include "terminal/summary.hpp"

namespace proctor {
namespace {

class FrameworkReporter final : public Observer {
 public:
  FrameworkReporter(Console& console, Request::Look look)
      : console_{console}, drawn_{console, look} {}

  void on(const Event& event, Run& run) override {
    if (const auto* added = std::get_if<ResultAdded>(&event)) {
      drawn_.add(*added, run);
      tell_of(added->result, run);
    } else if (const auto* started = std::get_if<HostStarted>(&event)) {
      drawn_.follow(*started);
    } else if (std::holds_alternative<Tick>(event)) {
      drawn_.flush();
    } else if (const auto* noted = std::get_if<NoteAdded>(&event)) {
      const Note& note = noted->note;
      if (note.severity == Severity::information) return drawn_.inform(note.text);
      drawn_.flush();
      print_problem(console_, note.severity, note.text);
    } else if (std::holds_alternative<RunFinished>(event)) {
      drawn_.finish(run);
      finish(run.facts());
    }
  }

 private:
  void tell_of(const Result& result, const Run& run) {
    if (!is_failure(result.outcome)) return;
    const Evidence& evidence = result.evidence();
    const bool is_cut_short = result.outcome != Outcome::failed;
    was_cut_short_ = was_cut_short_ || is_cut_short;
    // The framework prints its own failures, but takes a test for passed that a sanitizer failed.
    const bool is_failed_by_report =
        std::ranges::any_of(evidence.sanitizer_reports, [&](const Failure& report) {
          return std::ranges::count(evidence.failures, report.message, &Failure::message) > 0;
        });
    if (drawn_.draws(result) || !(is_cut_short || is_failed_by_report)) return;
    const std::string relayed =
        run.read(evidence.standard_output) + run.read(evidence.standard_error);
    // The host may have died in the middle of a line.
    Page page;
    write_outcome(page << "\n", result, relayed);
    console_.print_error(page.text());
  }

  void finish(const RunFacts& facts) {
    Page page;
    write_labelled_failures(page, facts);
    write_slow_results(page, facts);
    if (was_cut_short_ || !facts.incomplete.empty()) {
      write_incompleteness(page, facts);
      write_artifacts(page, facts, "Out of process file artifacts produced:");
    }
    if (!page.text().empty()) console_.print_error(page.text());
  }

  Console& console_;
  DrawnConsole drawn_;
  bool was_cut_short_ = false;
};

}  // namespace

std::unique_ptr<Observer> make_framework_reporter(Console& console, Request::Look look) {
  return std::make_unique<FrameworkReporter>(console, look);
}

}  // namespace proctor
