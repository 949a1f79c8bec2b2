#include "cli/history/queries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <proctor/output.hpp>

#include "history/reader.hpp"

namespace proctor::cli {
namespace {

using history::Reader;
using history::Sightings;
using history::Suite;
using Row = std::vector<Cell>;

Cell cell(std::string_view text) { return {std::string{text}, rendered(JsonString{text})}; }
Cell cell(std::size_t count) { return {std::to_string(count), std::to_string(count)}; }

Cell cell(Duration duration) {
  return {short_duration(duration),
          fmt::format("{}", std::chrono::duration<double, std::milli>{duration}.count())};
}

Cell cell(TimePoint time) {
  const std::string stamp = rendered(Timestamp{time});
  return {stamp.substr(0, 10) + " " + stamp.substr(11, 8), "\"" + stamp + "\""};
}

/// A character for each of the last runs, oldest first.
Cell recent_cell(const Past& past) {
  std::string marks;
  for (const PastRun& run : std::span{past.runs}.last(std::min(past.runs.size(), recent_runs))) {
    marks += ".F~"[static_cast<int>(run.outcome)];
  }
  return cell(marks);
}

template <class Use>
void for_each_suite(const Query& query, const Use& use) try {
  if (!exists(query.file)) throw std::runtime_error{"there is no such file"};
  const RunChoice& choice = query.choice;
  Reader reader{query.file,
                {.days = query.days,
                 .end = current_time(),
                 .ci = choice.branch ? CiBuild{*choice.branch} : ci_build()}};
  for (const Suite& suite : reader.suites()) {
    if (suite == Suite{choice.executable.value_or(suite.executable),
                       choice.configuration.value_or(suite.configuration)}) {
      use(reader, suite);
    }
  }
} catch (const std::runtime_error& error) {
  throw std::runtime_error{history::complaint_about(query.file, error)};
}

struct Ranked {
  double rank;
  std::string uid;
  Row row;
};

/// A row for each test to which `describe` gives a rank, the highest first.
template <class Describe>
Table ranked_tests(const Query& query, std::vector<Column> columns, const Describe& describe) {
  std::vector<Ranked> tests;
  for_each_suite(query, [&](Reader& reader, const Suite& suite) {
    reader.for_each_test(suite, [&](std::string_view uid, Sightings sightings) {
      Row row;
      const std::optional<double> rank = describe(reader.past_from(sightings), row);
      if (!rank) return;
      row.insert(row.end(), {cell(suite.executable), cell(suite.configuration), cell(uid)});
      tests.push_back({*rank, std::string{uid}, std::move(row)});
    });
  });
  std::ranges::stable_sort(tests, [](const Ranked& left, const Ranked& right) {
    return std::tie(right.rank, left.uid) < std::tie(left.rank, right.uid);
  });
  columns.insert(
      columns.end(),
      {{"Executable", "executable"}, {"Configuration", "configuration"}, {"Test", "uid"}});
  Table table{std::move(columns)};
  for (Ranked& test : tests) table.rows.push_back(std::move(test.row));
  return table;
}

std::string place_of(const history::Origin& origin) {
  using Kind = history::Origin::Kind;
  if (origin.kind == Kind::local) return "local";
  if (origin.kind == Kind::any_branch) return "imported";
  if (origin.kind == Kind::pull_request) return "pull request " + origin.pull_request;
  return origin.branch.empty() ? "CI" : "branch " + origin.branch;
}

}  // namespace

Table flaky_tests(const Query& query) {
  return ranked_tests(query, {{"Failed", "failed"}, {"Runs", "runs"}, {"Recent", "recent"}},
                      [](const Past& past, Row& row) -> std::optional<double> {
                        if (!shows_flakiness(past)) return std::nullopt;
                        const Standing standing = classify(past);
                        row = {cell(standing.failed), cell(standing.total), recent_cell(past)};
                        return static_cast<double>(standing.failed) /
                               static_cast<double>(standing.total);
                      });
}

Table slowest_tests(const Query& query, std::size_t most) {
  Table table = ranked_tests(
      query,
      {{"Usual", "usualMs"}, {"Longest", "longestMs"}, {"Last", "lastMs"}, {"Passes", "passes"}},
      [](Past past, Row& row) -> std::optional<double> {
        std::erase_if(past.runs,
                      [](const PastRun& run) { return run.outcome != PastOutcome::passed; });
        const auto pace = pace_of(past, {.minimum_samples = 1});
        if (!pace) return std::nullopt;
        row = {cell(pace->usual),
               cell(std::ranges::max(past.runs, {}, &PastRun::duration).duration),
               cell(past.runs.back().duration), cell(pace->samples)};
        return static_cast<double>(pace->usual.count());
      });
  table.rows.resize(std::min(table.rows.size(), most));
  return table;
}

Table runs_of_test(const Query& query, const std::string& uid) {
  constexpr std::array<std::string_view, 4> endings{"passed", "failed", "passed on retry",
                                                    "failed at times"};
  Table table{{{"Time (UTC)", "time"},
               {"Outcome", "outcome"},
               {"Duration", "durationMs"},
               {"Where", "where"},
               {"Build", "build"},
               {"Executable", "executable"},
               {"Configuration", "configuration"},
               {"", "uid"}}};
  const std::string_view wanted = uid;
  for_each_suite(query, [&](Reader& reader, const Suite& suite) {
    reader.look_up(suite, {&wanted, 1}, [&](std::size_t /*place*/, Sightings sightings) {
      for (const history::Sighting& run : std::vector(sightings.rbegin(), sightings.rend())) {
        if (query.choice.branch && !reader.window().counts(*run.origin)) continue;
        const std::string& build = run.origin->build;
        // Its start is the executable's, and its end that of the libraries.
        const std::string brief =
            build.size() > 12 ? build.substr(0, 6) + ".." + build.substr(build.size() - 4) : build;
        table.rows.push_back({cell(run.time()),
                              cell(endings.at(static_cast<std::size_t>(run.entry.ending))),
                              cell(run.duration()),
                              cell(place_of(*run.origin)),
                              {brief, cell(build).json},
                              cell(suite.executable),
                              cell(suite.configuration),
                              cell(uid)});
      }
    });
  });
  return table;
}

}  // namespace proctor::cli
