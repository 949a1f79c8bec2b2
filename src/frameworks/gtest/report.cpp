#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <proctor/extension.hpp>
#include <system_error>

#include "frameworks/gtest/adapter/support.hpp"
#include "frameworks/gtest/report_document.hpp"
#include "os/file.hpp"

namespace proctor::gtest {
namespace {

namespace fs = std::filesystem;

/// GoogleTest's name for the suite of failures that belong to no suite.
constexpr std::string_view suiteless_name = "NonTestSuiteFailure";

void write_through(const fs::path& path, const std::function<void(Output&)>& write) {
  // A pipe's reader may have left after GoogleTest's own document.
  const os::Fd file = os::open_to_overwrite(path, /*waits_for_reader=*/false);
  Output output{[&](std::string_view bytes) { os::write_all(file.get(), bytes, path.native()); }};
  write(output);
  output.flush();
}

bool is_absent_or_regular(const fs::file_status& status) {
  return !fs::exists(status) || fs::is_regular_file(status);
}

/// Where a finished report waits while its process exits.
struct Holding {
  fs::path report;  ///< Behind any link.
  fs::path aside;

  /// Empty unless `path` is a regular file of its own.
  static std::optional<Holding> of(const fs::path& path) {
    std::error_code error;
    const bool is_link = fs::is_symlink(path, error);
    // Such as /dev/stdout, which may lead to the console's log.
    if (is_link && (path.native().starts_with("/dev/") || path.native().starts_with("/proc/"))) {
      return std::nullopt;
    }
    const fs::path report = is_link ? fs::canonical(path, error) : path;
    if (!fs::is_regular_file(report, error)) return std::nullopt;
    const std::string name = report.filename().string();
    return Holding{report, report.parent_path() / fmt::format(".proctor-{:016x}.held",
                                                              XXH64(name.data(), name.size(), 0))};
  }
};

/// GoogleTest reports a failure outside any suite, such as an environment's, if it comes in time.
bool holds_suiteless_failure(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) &&
         os::read_file(path).find(suiteless_name) != std::string::npos;
}

/// Whether the file that GoogleTest left, if any, misses why the run failed.
bool needs_rewriting(const RunFacts& facts, const fs::path& path) {
  if (!facts.incomplete.empty()) return true;
  if (facts.counts.failed == 0) return false;
  bool has_suiteless_failure = false;
  for (const Result& result : facts.results) {
    if (is_failure(result.outcome) && result.outcome != Outcome::failed) return true;
    if (!result.evidence().sanitizer_reports.empty()) return true;
    if (!result.test.is_phase || !is_failure(result.outcome)) continue;
    if (!result.test.is_outside_suites) return true;
    has_suiteless_failure = true;
  }
  return has_suiteless_failure && !holds_suiteless_failure(path);
}

void write_placeholder(std::string_view format, const fs::path& path) {
  // No times: reading the time zone now would fix it before a test can set `TZ`.
  std::deque<Result> results(1);
  Result& result = results.front();
  result.test.suite = suiteless_name;
  result.test.name = "Incomplete run";
  result.outcome = Outcome::errored;
  result.edit_evidence().failures.push_back(
      {.message = "The run is incomplete: it is still going, or it was killed."});
  write_through(path, [&](Output& output) { write_document(output, format, results, {}, {}, {}); });
}

class ReportRepair final : public Observer {
 public:
  void on(const Event& event, Run& run) override {
    if (const auto* planned = std::get_if<FrameworkReportPlanned>(&event)) {
      planned_ = *planned;
      run.require(Need::results);
    } else if (const auto* recorded = std::get_if<GroupPropertyRecorded>(&event)) {
      set_property(properties_[std::string{recorded->suite}], recorded->property);
    } else if (const auto* started = std::get_if<HostStarted>(&event)) {
      saw_whole_run_ = started->host == 1 && !started->takes_assignments;
    } else if (planned_ && std::holds_alternative<RunFinishing>(event)) {
      repair(*planned_, run);
    }
  }

 private:
  void repair(const FrameworkReportPlanned& report, const Run& run) const {
    const RunFacts& facts = run.facts();
    std::error_code error;
    const auto holding = Holding::of(report.path);
    const bool is_held = holding && fs::exists(holding->aside, error);
    if (saw_whole_run_ &&
        !needs_rewriting(facts, is_held ? holding->aside : fs::path{report.path})) {
      if (is_held) fs::rename(holding->aside, holding->report);
      return;
    }
    if (is_held) fs::remove(holding->aside, error);
    const auto write = [&](Output& output) {
      write_document(output, report.format, facts.results, properties_, facts.start,
                     facts.finish - facts.start, &run);
    };
    if (is_absent_or_regular(fs::symlink_status(report.path, error))) {
      replace_file(report.path, write);
    } else {
      write_through(report.path, write);
    }
  }

  std::optional<FrameworkReportPlanned> planned_;
  GroupProperties properties_;
  bool saw_whole_run_ = true;  ///< Said of the GoogleTest that wrote the file.
};

void attach(Setup& setup, const Settings& /*settings*/) {
  setup.observe(std::make_unique<ReportRepair>());
}

constexpr Extension extension{
    .name = "gtest-output",
    .version = PROCTOR_VERSION,
    .description = "Keeps the file of --gtest_output true when GoogleTest cannot.",
    .attach = attach,
    .needs_static_objects = false};

}  // namespace

const Extension* report_extension() noexcept { return &extension; }

void write_incomplete_report(std::string_view format, std::string_view path) noexcept {
  try {
    // A device or a pipe keeps no earlier report, and its reader expects only one.
    if (!is_absent_or_regular(fs::status(path))) return;
    write_placeholder(format, path);
    // A killed run's must not be put back after this one.
    if (const auto holding = Holding::of(path)) fs::remove(holding->aside);
  } catch (const std::exception&) {
    // GoogleTest reports the same fault when it comes to write the file.
  }
}

void hold_back_report(std::string_view format, std::string_view path) noexcept {
  try {
    const auto holding = Holding::of(path);
    if (!holding) return;
    fs::rename(holding->report, holding->aside);
    try {
      write_placeholder(format, holding->report);
    } catch (const std::exception&) {
      fs::rename(holding->aside, holding->report);
    }
  } catch (const std::exception&) {
    // It stays in place, and the controller still rewrites it if the process fails.
  }
}

}  // namespace proctor::gtest
