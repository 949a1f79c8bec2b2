#include <fmt/format.h>

#include <exception>
#include <iterator>
#include <proctor/ci.hpp>
#include <proctor/extension.hpp>
#include <proctor/reporting.hpp>

#include "commands.hpp"
#include "reporter/findings.hpp"
#include "reporter/step_log.hpp"
#include "reporter/wording.hpp"
#include "step_summary.hpp"

namespace proctor::github {
namespace {

using namespace reporter;

constexpr Option part(std::string_view name, std::string_view help, bool also_for_merge) {
  return {.name = name,
          .help = help,
          .takes = Takes::boolean,
          .fallback = "on",
          .needs = "report-gh",
          .also_for_merge = also_for_merge};
}

constexpr Option enabled{.name = "report-gh",
                         .help = "On GitHub Actions, annotate failures and write a job summary.",
                         .also_for_merge = true};
constexpr Option annotations =
    part("report-gh-annotations", "Annotate each failure at its line.", true);
constexpr Option demote{.name = "report-gh-demote-known-flaky",
                        .help = "Annotate a failure that is labelled flaky as a warning.",
                        .needs = "report-gh",
                        .also_for_merge = true};
constexpr Option groups = part("report-gh-groups", "Fold the tests' output into a group.", false);
constexpr Option step_summary = part("report-gh-step-summary", "Write the job summary.", true);
constexpr Option slow_notices =
    part("report-gh-slow-test-notices", "Add a notice when a test runs for long.", false);
constexpr Option slow_threshold{.name = "report-gh-slow-test-threshold",
                                .help = "When a running test gets its first notice.",
                                .takes = Takes::duration,
                                .fallback = "60s",
                                .minimum = 1,
                                .needs = "report-gh",
                                .unit_is_optional = true};
constexpr const Option* options[] = {&enabled,      &annotations,  &demote,        &groups,
                                     &step_summary, &slow_notices, &slow_threshold};

std::optional<StepLog::Group> group_for(const Settings& settings) {
  if (!settings.boolean(groups)) return {};
  return {{[](const std::string& title) { return "::group::" + escaped(title); }, "::endgroup::"}};
}

class Reporter final : public Observer {
 public:
  explicit Reporter(const Settings& settings)
      : settings_{settings}, log_{settings.dialect(), group_for(settings)} {
    if (!settings.boolean(slow_notices)) return;
    slow_.emplace(
        [threshold = settings.duration(slow_threshold)](const Test&) { return threshold; },
        [this](const Test& test, Duration elapsed, Run& run) { notice_slow(test, elapsed, run); });
  }

  void on(const Event& event, Run& run) override {
    log_.on(event, run);
    if (slow_) slow_->on(event, run);
    if (!std::holds_alternative<RunFinished>(event)) return;
    const Repository repository{variable("GITHUB_WORKSPACE"), run.facts().executables.front()};
    if (settings_.boolean(annotations)) annotate(run, repository);
    if (settings_.boolean(step_summary)) summarise(run, repository);
  }

 private:
  void notice_slow(const Test& test, Duration elapsed, Run& run) {
    using namespace std::chrono_literals;
    const std::string name = name_in_run(test, run.facts());
    const std::string text =
        fmt::format("{} still running after {}", name,
                    elapsed % 1s == 0s ? fmt::format("{}s", elapsed / 1s) : duration_text(elapsed));
    // The last notice is kept for saying what was left out.
    run.print(++notices_ < most_annotations ? annotation("notice", {}, "Slow test: " + name, text)
                                            : inert_text("[slow] " + text) + "\n");
  }

  void annotate(Run& run, const Repository& repository) const {
    const RunFacts& facts = run.facts();
    const auto error = error_of(facts);
    if (error) run.print(annotation("error", {}, error->title, error->text));
    const Annotations chosen = choose_annotations(
        facts, {.demotes_known_flaky = settings_.has(demote), .errors_used = error ? 1U : 0U});
    for (const auto& [result, severity] : chosen.chosen) {
      std::string message = labels_of(*result);
      if (!message.empty()) message += '\n';
      message += details_of(*result, longest_message - message.size());
      const std::string title =
          fmt::format("Test {}: {}", verb_for(*result), name_in_run(result->test, facts));
      run.print(annotation(name_of(severity), repository.blame(*result), title, message));
    }
    if (!chosen.left_out.empty()) {
      run.print(annotation("notice", {}, "More tests failed", chosen.left_out));
    }
  }

  static void summarise(Run& run, const Repository& repository) {
    const std::string_view file = variable("GITHUB_STEP_SUMMARY");
    try {
      if (!file.empty()) append_summary(file, run.facts(), repository);
    } catch (const std::exception& error) {
      run.add_note(Severity::warning, fmt::format("The job summary is left out: {}", error.what()));
    }
  }

  Settings settings_;
  StepLog log_;
  std::optional<SlowWatch> slow_;
  std::size_t notices_ = 0;
};

void attach(Setup& setup, const Settings& settings) {
  if (settings.has(enabled) && runs_on_github_actions() && !runs_under_test_runner()) {
    setup.observe(std::make_unique<Reporter>(settings));
  }
}

constexpr Extension extension{.name = "github",
                              .version = PROCTOR_VERSION,
                              .description = "Annotations and a job summary on GitHub Actions",
                              .attach = attach,
                              .options = options,
                              .option_count = std::size(options),
                              .needs_static_objects = false};

}  // namespace
}  // namespace proctor::github

PROCTOR_EXTENSION(github, proctor::github::extension);
