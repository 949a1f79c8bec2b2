#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <proctor/extension.hpp>
#include <unordered_map>
#include <utility>

#include "bisection.hpp"

namespace proctor::bisect {
namespace {

constexpr Option bisect{
    .name = "bisect",
    .help = "Find the earlier tests that make the test with this uid fail.",
    .takes = Takes::text,
    .conflicts = "stress",
    .command_line_only = true,
};
/// Declared by others. Settings are looked up by name.
constexpr Option retries{.name = "retry-failed-tests"};
constexpr Option isolation{.name = "isolation"};

/// Suggests `--bisect` for each test that failed after others, and passed as soon as it was alone.
class Hint final : public Observer {
 public:
  explicit Hint(Settings settings) : settings_{std::move(settings)} {}

  void on(const Event& event, Run& run) override {
    const RunFacts& facts = run.facts();
    if (!std::holds_alternative<RunFinishing>(event) || facts.counts.flaky == 0) return;
    constexpr int most_hints = 10;
    int hints = 0;
    std::unordered_map<int, const Test*> latest;  // By host.
    for (const Result& result : facts.results) {
      if (result.test.is_phase || result.outcome == Outcome::skipped) continue;
      const auto& attempts = result.evidence().earlier_attempts;
      const int host = attempts.empty() ? result.host : attempts.front().host;
      const Test* const previous = std::exchange(latest[host], &result.test);
      if (!result.is_flaky() || attempts.size() > 1 || previous == nullptr ||
          !shares_process(result.test, *previous) || ++hints > most_hints) {
        continue;
      }
      run.add_note(
          Severity::information,
          fmt::format("{} passed only in a fresh process. If an earlier test breaks it, this finds "
                      "which:\n  {}",
                      result.test.uid, facts.command_with(bisect.name, {result.test.uid})));
    }
  }

 private:
  [[nodiscard]] bool shares_process(const Test& test, const Test& previous) const {
    const std::string_view usual = settings_.text(isolation);
    const auto own = settings_.rule_for(test.uid).isolation;
    if (own ? own == Isolation::test : usual == "test") return false;
    return test.suite == previous.suite || (own ? own == Isolation::none : usual != "suite");
  }

  Settings settings_;
};

void attach(Setup& setup, const Settings& settings) {
  if (settings.has(bisect)) {
    setup.drive(std::make_unique<Bisection>(std::string{settings.text(bisect)}));
  } else if (settings.has(retries) || !settings.test_rules().empty()) {
    setup.observe(std::make_unique<Hint>(settings));
  }
}

constexpr std::array options{&bisect};
constexpr Extension extension{
    .name = "bisect",
    .version = PROCTOR_VERSION,
    .description = "Finds the tests that break a later one.",
    .attach = attach,
    .options = options.data(),
    .option_count = options.size(),
    .needs_static_objects = false,
};

}  // namespace
}  // namespace proctor::bisect

PROCTOR_EXTENSION(bisect, proctor::bisect::extension);
