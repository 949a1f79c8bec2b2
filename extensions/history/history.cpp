#include <algorithm>
#include <array>
#include <map>
#include <proctor/extension.hpp>

#include "options.hpp"
#include "policies.hpp"

namespace proctor::history {
namespace {

bool has_sanitizer_report(const Result& result) {
  const Evidence& evidence = result.evidence();
  return !evidence.sanitizer_reports.empty() ||
         std::ranges::any_of(evidence.earlier_attempts, has_sanitizer_report);
}

class KnownFlakyExcuse final : public Policy {
  void begin(Run& run) override {
    run.require(Need::results);
    run.require(Need::output);
    run.require(Need::own_exit_code);
  }

  void review(Run& run, const Amend& /*amend*/) override {
    const auto& results = run.facts().results;
    for (const Result& result : results) {
      if (is_failure(result.outcome)) ++failures_without_pass_[key_of(result)];
    }
    for (const Result& result : results) {
      if (result.outcome == Outcome::passed) failures_without_pass_.erase(key_of(result));
    }
  }

  bool excuses(const Result& result) override {
    // As a crash is, that is a bug and not bad luck.
    if (has_sanitizer_report(result)) return false;
    const Evidence& evidence = result.evidence();
    const bool is_flaky = evidence.standing && evidence.standing->kind == Standing::Kind::flaky;
    // One that has failed every retry or repetition looks broken, whatever its past.
    const bool looks_broken = result.was_retried() || failures_without_pass_[key_of(result)] > 1;
    return evidence.quarantined || (is_flaky && !looks_broken);
  }

  using Key = std::pair<const Executable*, std::string_view>;
  static Key key_of(const Result& result) { return {result.test.executable, result.test.uid}; }

  std::map<Key, std::size_t> failures_without_pass_;
};

void attach(Setup& setup, const Settings& settings) {
  if (settings.has(options::file)) setup.judge(make_local_history(settings));
  for (const Option* option : {&options::quarantine, &options::azure_quarantine}) {
    if (settings.has(*option)) setup.judge(make_quarantine(settings.text(*option)));
  }
  if (settings.boolean(options::allow_known_flaky))
    setup.judge(std::make_unique<KnownFlakyExcuse>());
}

constexpr std::array all_options{&options::file,
                                 &options::days,
                                 &options::slow_multiplier,
                                 &options::slow_sample,
                                 &options::order,
                                 &options::rerun_failed,
                                 &options::quarantine,
                                 &options::azure_quarantine,
                                 &options::allow_known_flaky};
constexpr Extension extension{.name = "history",
                              .version = PROCTOR_VERSION,
                              .description = "Tells regressions from flaky tests by earlier runs",
                              .attach = attach,
                              .options = all_options.data(),
                              .option_count = all_options.size(),
                              .needs_static_objects = false};

}  // namespace
}  // namespace proctor::history

PROCTOR_EXTENSION(history, proctor::history::extension);
