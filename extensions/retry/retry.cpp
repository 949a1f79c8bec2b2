#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <proctor/extension.hpp>
#include <unordered_map>

namespace proctor::retry {
namespace {

constexpr Option retries{
    .name = "retry-failed-tests",
    .help = "Run a test that failed or timed out up to N more times, each in a fresh process.",
    .takes = Takes::integer,
};
constexpr Option max_percentage{
    .name = "retry-failed-tests-max-percentage",
    .help = "Retry nothing if more than this percentage of the tests that ran have failed.",
    .takes = Takes::integer,
    .maximum = 100,
    .needs = retries.name,
};
constexpr Option max_tests{
    .name = "retry-failed-tests-max-tests",
    .help = "Retry nothing if more than this many tests have failed.",
    .takes = Takes::integer,
    .needs = retries.name,
    .conflicts = max_percentage.name,
};
constexpr Option delay{
    .name = "retry-failed-tests-delay",
    .help = "Wait this long before each round of retries. A number is in milliseconds.",
    .takes = Takes::integer_or_duration,
    .needs = retries.name,
};
constexpr Option crashes{
    .name = "retry-crashes",
    .help = "Also retry a test that crashed, or in which a sanitizer found an error.",
};

bool is_memory_bug(const Result& attempt) {
  return attempt.outcome == Outcome::errored || !attempt.evidence().sanitizer_reports.empty();
}

std::string count_failures(std::size_t count) {
  return fmt::format("{} failure{}", count, count == 1 ? "" : "s");
}

class RetryPolicy final : public Policy {
 public:
  explicit RetryPolicy(Settings settings) : settings_{std::move(settings)} {}

  [[nodiscard]] bool may_retry() const override { return true; }

  [[nodiscard]] Retry retry(Run& run, int attempts) override {
    Retry wanted{.results = candidates(run),
                 .delay = settings_.duration(delay).value_or(std::chrono::milliseconds{})};
    if (wanted.results.empty()) return {};
    if (const std::string excess = excess_of(run.facts().counts);
        attempts == 1 && !excess.empty()) {
      run.add_note(Severity::warning, "No test is retried: " + excess + ".");
      return {};
    }
    for (const std::size_t place : wanted.results) ++times_retried_[place];
    run.add_note(Severity::information, fmt::format("Retry {}: running {} again.", attempts,
                                                    count_failures(wanted.results.size())));
    return wanted;
  }

 private:
  std::vector<std::size_t> candidates(Run& run) {
    std::vector<std::size_t> places;
    std::size_t final_ones = 0;
    const auto& results = run.facts().results;
    for (std::size_t place = 0; place < results.size(); ++place) {
      const Result& result = results[place];
      if (!is_failure(result.outcome) || result.evidence().excused) continue;
      const std::int64_t most = settings_.rule_for(result.test.uid)
                                    .retries.value_or(settings_.integer(retries).value_or(0));
      if (times_retried_[place] >= most) continue;
      if (is_memory_bug(result) && !settings_.has(crashes)) {
        times_retried_[place] = most;
        ++final_ones;
      } else {
        places.push_back(place);
      }
    }
    if (final_ones > 0) {
      run.add_note(Severity::information,
                   fmt::format("Not retrying {}: a crash or a sanitizer's report is final without "
                               "--retry-crashes.",
                               count_failures(final_ones)));
    }
    return places;
  }

  /// Empty if the failures are few enough to be bad luck.
  [[nodiscard]] std::string excess_of(const Counts& counts) const {
    const auto failed = static_cast<std::int64_t>(counts.failed - counts.excused);
    const auto ran = static_cast<std::int64_t>(counts.failed + counts.passed);
    const auto past = [&](const Option& limit) {
      return fmt::format("{} of {} failed, which is more than --{} {}", failed, ran, limit.name,
                         settings_.text(limit));
    };
    if (failed > settings_.integer(max_tests).value_or(failed)) return past(max_tests);
    if (failed * 100 > settings_.integer(max_percentage).value_or(100) * ran) {
      return past(max_percentage);
    }
    return {};
  }

  Settings settings_;
  std::unordered_map<std::size_t, std::int64_t> times_retried_;  ///< By place.
};

void attach(Setup& setup, const Settings& settings) {
  if (settings.integer(retries) > 0 ||
      std::ranges::any_of(settings.test_rules(),
                          [](const TestRule& rule) { return rule.retries > 0; })) {
    setup.judge(std::make_unique<RetryPolicy>(settings));
  }
}

constexpr std::array options{&retries, &max_percentage, &max_tests, &delay, &crashes};
constexpr Extension extension{
    .name = "retry",
    .version = PROCTOR_VERSION,
    .description = "Runs failed tests again, and calls those that then pass flaky.",
    .attach = attach,
    .options = options.data(),
    .option_count = options.size(),
    .needs_static_objects = false,
};

}  // namespace
}  // namespace proctor::retry

PROCTOR_EXTENSION(retry, proctor::retry::extension);
