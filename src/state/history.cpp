#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <proctor/history.hpp>

namespace proctor {
namespace {

bool has_failed_outright(const PastRun& run) { return run.outcome == PastOutcome::failed; }

}  // namespace

inline namespace PROCTOR_ABI {

bool shows_flakiness(const Past& past) {
  struct Branch {
    int streaks = 0;
    bool is_in_streak = false;
  };
  std::map<std::uint64_t, Branch> branches;
  std::map<std::uint64_t, PastOutcome> builds;
  for (const PastRun& run : past.runs) {
    if (run.outcome == PastOutcome::mixed) return true;
    if (run.build != 0 && builds.try_emplace(run.build, run.outcome).first->second != run.outcome) {
      return true;
    }
    if (run.ci_branch == 0) continue;
    Branch& branch = branches[run.ci_branch];
    if (has_failed_outright(run) && !branch.is_in_streak && ++branch.streaks == 2) return true;
    branch.is_in_streak = has_failed_outright(run);
  }
  return false;
}

Standing classify(const Past& past) {
  const auto& runs = past.runs;
  const auto streak =
      std::find_if_not(runs.rbegin(), runs.rend(), has_failed_outright) - runs.rbegin();
  const auto passed = std::ranges::count(runs, PastOutcome::passed, &PastRun::outcome);
  Standing standing{.failed = runs.size() - passed, .total = runs.size(), .days = past.days};
  if (streak < 3 && shows_flakiness(past)) {
    standing.kind = Standing::Kind::flaky;
  } else if (streak > 0) {
    standing.kind = Standing::Kind::failing;
  }
  return standing;
}

std::optional<Pace> pace_of(const Past& past, const SlowRule& rule) {
  std::vector<Duration> times;
  for (const PastRun& run : past.runs) {
    if (run.outcome == PastOutcome::passed) times.push_back(run.duration);
  }
  if (times.empty() || times.size() < rule.minimum_samples) return std::nullopt;
  std::ranges::sort(times);
  const auto percentile = [&](std::size_t part) { return times[(times.size() * part - 1) / 100]; };
  constexpr double longest = 9e18;
  const Duration scaled{static_cast<std::int64_t>(
      std::min(static_cast<double>(percentile(90).count()) * rule.multiplier, longest))};
  return Pace{.usual = percentile(50),
              .limit = std::max<Duration>(scaled, percentile(50) + slow_floor),
              .samples = times.size()};
}

std::string label_of(const Standing& standing) {
  if (standing.kind == Standing::Kind::regression) return "REGRESSION";
  return fmt::format("{}: failed {}/{} in last {}d",
                     standing.kind == Standing::Kind::flaky ? "flaky" : "failing", standing.failed,
                     standing.total, standing.days);
}

std::string label_of(Duration duration, const Pace& pace) {
  return fmt::format("slow: {}, usually {}", short_duration(duration), short_duration(pace.usual));
}

std::optional<Standing> standing_from(std::string_view label) {
  Standing standing;
  // NOLINTNEXTLINE(cert-err34-c): the label is written again to check what was read.
  if (std::sscanf(std::string{label}.c_str(), "%*[a-z]: failed %9zu/%9zu in last %9d",
                  &standing.failed, &standing.total, &standing.days) == 3) {
    standing.kind = label.starts_with("flaky") ? Standing::Kind::flaky : Standing::Kind::failing;
  }
  if (label_of(standing) != label) return std::nullopt;
  return standing;
}

std::string short_duration(Duration duration) {
  const double milliseconds = std::chrono::duration<double, std::milli>{duration}.count();
  if (milliseconds < 1) return fmt::format("{:.2f}ms", milliseconds);
  if (milliseconds < 999.5) return fmt::format("{:.3g}ms", milliseconds);
  const double seconds = milliseconds / 1000;
  return seconds < 999.5 ? fmt::format("{:.3g}s", seconds) : fmt::format("{:.0f}s", seconds);
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
