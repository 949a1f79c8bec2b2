#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <proctor/extension.hpp>
#include <unordered_map>

namespace proctor::stress {
namespace {

constexpr Option stress{
    .name = "stress",
    .help = "Run the selected tests N times, or for this long, and report how often each fails.",
    .takes = Takes::integer_or_duration,
    .minimum = 1,
};

/// How one test has fared.
struct Record {
  std::size_t runs = 0;
  std::size_t failures = 0;
  std::size_t crashes = 0;
  std::optional<Result> shown{};

  [[nodiscard]] std::string rate() const {
    const double percentage = 100.0 * static_cast<double>(failures) / static_cast<double>(runs);
    std::string text = fmt::format("failed {} of {} runs, {:.3g}%", failures, runs, percentage);
    if (crashes > 0) text += fmt::format(", {} by a crash", crashes);
    return text;
  }
};

/// Of a test's runs, the first of the highest rank stands for all.
int rank_of(const Result& result) {
  // The stack is from --timeout, and may show the hang that the run was looking for.
  if (result.outcome == Outcome::cancelled) return result.evidence().stack.empty() ? 0 : 4;
  if (result.outcome == Outcome::skipped) return 1;
  if (is_failure(result.outcome)) return 5;
  return result.evidence().sanitizer_reports.empty() ? 2 : 3;
}

class Stress final : public Driver {
 public:
  explicit Stress(const Settings& settings) {
    if (const auto rounds = settings.integer(stress)) {
      trial_.rounds = static_cast<std::size_t>(*rounds);
    } else {
      trial_.rounds = std::numeric_limits<std::size_t>::max();
      trial_.time = settings.duration(stress);
    }
  }

  void drive(Session& session) override {
    for (Test& test : session.list()) {
      if (records_.try_emplace(test.uid).second) trial_.uids.push_back(std::move(test.uid));
    }
    if (trial_.uids.empty() || !session.run().facts().incomplete.empty()) return;
    session.try_out(trial_, [&](Result result) {
      result.test.is_phase ? session.add(std::move(result))
                           : count(std::move(result), session.run());
    });
    conclude(session);
  }

 private:
  void count(Result result, Run& run) {
    Record& record = records_.at(result.test.uid);
    const Outcome outcome = result.outcome;
    if (outcome != Outcome::skipped && outcome != Outcome::cancelled) {
      ++record.runs;
      if (outcome == Outcome::errored) ++record.crashes;
      if (is_failure(outcome) && ++record.failures == 1) {
        run.add_note(Severity::information,
                     fmt::format("{} failed in its run {}.", result.test.uid, record.runs));
      }
    }
    if (!record.shown || rank_of(result) > rank_of(*record.shown)) record.shown = std::move(result);
  }

  void conclude(Session& session) {
    std::size_t runs = 0;
    std::size_t failures = 0;
    std::string rates;
    for (const std::string& uid : trial_.uids) {
      Record& record = records_.at(uid);
      if (!record.shown) continue;
      runs += record.runs;
      failures += record.failures;
      Evidence& evidence = record.shown->edit_evidence();
      set_property(evidence.properties, {"stress.runs", std::to_string(record.runs)});
      set_property(evidence.properties, {"stress.failures", std::to_string(record.failures)});
      if (record.failures > 0) {
        evidence.labels.push_back(record.rate());
        rates += fmt::format("\n  {} {}", uid, record.rate());
      }
      session.add(std::move(*record.shown));
    }
    session.run().add_note(Severity::information,
                           fmt::format("Stress: {} of {} runs failed.{}", failures, runs, rates));
  }

  Trial trial_;
  std::unordered_map<std::string, Record> records_;
};

void attach(Setup& setup, const Settings& settings) {
  if (settings.has(stress)) setup.drive(std::make_unique<Stress>(settings));
}

constexpr std::array options{&stress};
constexpr Extension extension{
    .name = "stress",
    .version = PROCTOR_VERSION,
    .description = "Repeats tests to measure how often they fail.",
    .attach = attach,
    .options = options.data(),
    .option_count = options.size(),
    .needs_static_objects = false,
};

}  // namespace
}  // namespace proctor::stress

PROCTOR_EXTENSION(stress, proctor::stress::extension);
