#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <proctor/ci.hpp>
#include <proctor/extension.hpp>
#include <proctor/usage_error.hpp>

#include "artifacts.hpp"
#include "build_page.hpp"
#include "frame_filter.hpp"
#include "history_source.hpp"
#include "options.hpp"
#include "publisher.hpp"
#include "reporter/findings.hpp"
#include "reporter/step_log.hpp"
#include "reporter/wording.hpp"

namespace proctor::azdo {
namespace {

using namespace reporter;

bool uploads(const Settings& settings) { return settings.text(options::upload) != "off"; }

std::optional<StepLog::Group> group_for(const Settings& settings) {
  if (!settings.boolean(options::groups)) return {};
  return {{[](const std::string& title) { return "##[group]" + title; }, "##[endgroup]"}};
}

/// One line, however much was skipped.
std::string describe(const std::vector<Omission>& omissions) {
  std::string text = "Skipped on Azure DevOps:";
  for (auto each = omissions.begin(); each != omissions.end(); ++each) {
    const bool shares_cause = each + 1 != omissions.end() && each[1].why == each->why;
    text += shares_cause ? fmt::format(" {} and", each->what)
                         : fmt::format(" {}, because {};", each->what, each->why);
  }
  text.back() = '.';
  std::ranges::replace_if(
      text, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
  return text;
}

class Reporter final : public Observer {
 public:
  explicit Reporter(const Settings& settings)
      : settings_{settings},
        skips_{frame_filter(settings)},
        upload_{settings},
        log_{settings.dialect(), group_for(settings)} {}

  /// `history`, if any, lives as long as the run.
  void use(HistorySource* history, const std::shared_ptr<Project>& project) {
    history_ = history;
    if (settings_.has(options::publish)) {
      publisher_.emplace(project, std::string{settings_.text(options::run_name)});
    }
    if (!settings_.has(options::slow_history)) return;
    slow_.emplace(std::bind_front(&HistorySource::slow_threshold, history),
                  std::bind_front(&Reporter::tell_of_slow_test, this));
  }

  void on(const Event& event, Run& run) override {
    log_.on(event, run);
    if (slow_) slow_->on(event, run);
    // Without a host, the tests run in this process, which gets no thread until they have ended.
    if (std::holds_alternative<HostStarted>(event)) {
      has_host_ = true;
      if (history_ != nullptr) history_->start(run.facts());
    } else if (std::holds_alternative<Tick>(event) && has_host_ && publisher_) {
      publisher_->send_if_due(run.facts());
    } else if (std::holds_alternative<RunFinished>(event)) {
      finish(run);
    }
  }

 private:
  void tell_of_slow_test(const Test& test, Duration elapsed, Run& run) const {
    std::string line = fmt::format("[slow] still running after {}: {}", short_duration(elapsed),
                                   name_in_run(test, run.facts()));
    if (const auto pace = history_->known_pace(test, history_->slow_rule())) {
      line +=
          fmt::format("  (usually {}, samples = {})", short_duration(pace->usual), pace->samples);
    }
    run.print(line + "\n");
  }

  void finish(Run& run) {
    // The framework's console may have stopped in the middle of a line.
    run.print("\n");
    std::vector<Omission> omissions;
    if (history_ != nullptr && history_->omission()) omissions.push_back(*history_->omission());
    const std::size_t warnings = settings_.has(options::report) ? report(run, omissions) : 0;
    if (uploads(settings_)) upload_.print_commands(run);
    if (auto lost = publisher_ ? publisher_->finish(run) : std::nullopt) omissions.push_back(*lost);
    if (omissions.empty()) return;
    const std::string text = describe(omissions);
    run.print(warnings < most_annotations ? issue_command(Severity::warning, text)
                                          : inert_text(text) + "\n");
  }

  /// Returns how many warnings it issued.
  std::size_t report(Run& run, std::vector<Omission>& omissions) const {
    const RunFacts& facts = run.facts();
    const std::string_view checkout = variable("BUILD_REPOSITORY_LOCALPATH");
    const Repository repository{checkout.empty() ? variable("BUILD_SOURCESDIRECTORY") : checkout,
                                facts.executables.front(), skips_};
    const std::size_t warnings =
        settings_.boolean(options::annotations) ? annotate(run, settings_, repository) : 0;
    if (std::ranges::any_of(facts.results, [](const Result& result) {
          return is_failure(result.outcome) && result.evidence().quarantined;
        })) {
      run.print(tag_command("has-quarantined-test-failure"));
    }
    try {
      if (settings_.has(options::summary)) add_summary(run, settings_, repository);
    } catch (const std::system_error& error) {
      omissions.push_back({"the summary", error.what()});
    }
    return warnings;
  }

  Settings settings_;
  Repository::Filter skips_;
  ArtifactUpload upload_;
  StepLog log_;
  HistorySource* history_ = nullptr;
  std::optional<SlowWatch> slow_;
  std::optional<Publisher> publisher_;
  bool has_host_ = false;
};

/// Says which options did nothing, of those whose silence would puzzle.
class OutsideAzure final : public Observer {
 public:
  explicit OutsideAzure(const Settings& settings) {
    for (const Option* option : {&options::summary, &options::upload, &options::publish}) {
      if (settings.has(*option) && settings.text(*option) != "off")
        ignored_.push_back(option->name);
    }
  }

  void on(const Event& event, Run& run) override {
    if (!std::holds_alternative<RunStarted>(event) || ignored_.empty()) return;
    run.add_note(Severity::warning,
                 fmt::format("Ignored outside Azure Pipelines, where TF_BUILD is true: --{}",
                             fmt::join(ignored_, ", --")));
  }

 private:
  std::vector<std::string_view> ignored_;
};

void attach(Setup& setup, const Settings& settings) {
  for (const Option* part : {&options::include, &options::exclude, &options::artifact_name}) {
    if (settings.has(*part) && !uploads(settings)) {
      throw UsageError{
          fmt::format("--{}: needs --{} other than off", part->name, options::upload.name)};
    }
  }
  if (settings.has(options::demote) && !settings.has(options::report)) {
    throw UsageError{fmt::format("--{}: needs --{}", options::demote.name, options::report.name)};
  }
  if (!settings.has(options::report) && !uploads(settings) && !settings.has(options::publish))
    return;

  // Also where the reporter stays quiet: the token was given for it, and not for the tests.
  const auto project = std::make_shared<Project>();
  auto reporter = std::make_unique<Reporter>(settings);
  if (runs_under_test_runner()) return;
  if (!runs_on_azure_pipelines()) return setup.observe(std::make_unique<OutsideAzure>(settings));

  std::unique_ptr<HistorySource> history;
  if (settings.has(options::flaky_history) || settings.has(options::slow_history)) {
    history = std::make_unique<HistorySource>(project, settings);
  }
  reporter->use(history.get(), project);
  if (history) setup.judge(std::move(history));
  setup.observe(std::move(reporter));
}

constexpr Extension extension{
    .name = "azdo",
    .version = PROCTOR_VERSION,
    .description = "Annotations, history, artifacts and published results on Azure DevOps",
    .attach = attach,
    .options = options::all,
    .option_count = std::size(options::all),
    .needs_static_objects = false};

}  // namespace
}  // namespace proctor::azdo

PROCTOR_EXTENSION(azdo, proctor::azdo::extension);
