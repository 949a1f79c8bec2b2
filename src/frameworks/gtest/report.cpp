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
    // A phase outside any suite is filed under its executable.
    if (result.test.suite != result.test.executable->name) return true;
    has_suiteless_failure = true;
  }
  return has_suiteless_failure && !holds_suiteless_failure(path);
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
    if (saw_whole_run_ && !needs_rewriting(facts, report.path)) return;
    const auto write = [&](Output& output) {
      write_document(output, report.format, facts.results, properties_, facts.start,
                     facts.finish - facts.start, &run);
    };
    std::error_code error;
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
    // No times: reading the time zone now would fix it before a test can set `TZ`.
    std::deque<Result> results(1);
    Result& result = results.front();
    result.test.suite = suiteless_name;
    result.test.name = "Incomplete run";
    result.outcome = Outcome::errored;
    result.edit_evidence().failures.push_back(
        {.message = "The run is incomplete: it is still going, or it was killed."});
    write_through(path,
                  [&](Output& output) { write_document(output, format, results, {}, {}, {}); });
  } catch (const std::exception&) {
    // GoogleTest reports the same fault when it comes to write the file.
  }
}

}  // namespace proctor::gtest
