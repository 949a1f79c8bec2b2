#include <array>
#include <proctor/extension.hpp>

#include "options.hpp"
#include "policies.hpp"

namespace proctor::history {
namespace {

class KnownFlakyExcuse final : public Policy {
  void begin(Run& run) override {
    run.require(Need::results);
    // A check at exit fails with the same code as a test does, so only its message gives it away.
    run.require(Need::output);
  }

  bool excuses(const Result& result) override {
    const Evidence& evidence = result.evidence();
    const bool is_flaky = evidence.standing && evidence.standing->kind == Standing::Kind::flaky;
    // One that has failed every retry looks broken, whatever its past.
    return evidence.quarantined || (is_flaky && !result.was_retried());
  }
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
