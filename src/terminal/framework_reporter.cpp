#include "terminal/notes.hpp"
#include "terminal/reporters.hpp"
#include "terminal/result_text.hpp"
#include "terminal/summary.hpp"

namespace proctor {
namespace {

class FrameworkReporter final : public Observer {
 public:
  explicit FrameworkReporter(Console& console) : console_{console} {}

  void on(const Event& event, Run& run) override {
    if (const auto* added = std::get_if<ResultAdded>(&event)) {
      tell_of(added->result, run);
    } else if (const auto* noted = std::get_if<NoteAdded>(&event)) {
      const Note& note = noted->note;
      if (note.severity != Severity::information) print_problem(console_, note.severity, note.text);
    } else if (std::holds_alternative<RunFinished>(event)) {
      finish(run.facts());
    }
  }

 private:
  void tell_of(const Result& result, const Run& run) {
    if (!is_failure(result.outcome) || result.outcome == Outcome::failed) return;
    was_cut_short_ = true;
    const Evidence& evidence = result.evidence();
    const std::string relayed =
        run.read(evidence.standard_output) + run.read(evidence.standard_error);
    // The host may have died in the middle of a line.
    Page page;
    write_outcome(page << "\n", result, relayed);
    console_.print_error(page.text());
  }

  void finish(const RunFacts& facts) {
    if (!was_cut_short_ && facts.incomplete.empty()) return;
    Page page;
    write_incompleteness(page, facts);
    write_artifacts(page, facts, "Out of process file artifacts produced:");
    console_.print_error(page.text());
  }

  Console& console_;
  bool was_cut_short_ = false;
};

}  // namespace

std::unique_ptr<Observer> make_framework_reporter(Console& console, const Settings& /*settings*/) {
  return std::make_unique<FrameworkReporter>(console);
}

}  // namespace proctor
