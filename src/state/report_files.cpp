#include "state/report_files.hpp"

#include <algorithm>
#include <proctor/output.hpp>
#include <proctor/usage_error.hpp>

namespace proctor {
namespace {

constexpr std::string_view unfinished =
    "This report was written while the run was in progress. If the run is over, it was killed";
constexpr const char* remedy =
    ". `proctor recover DIR`, given the results directory, completes it.";

}  // namespace

void ReportFiles::add(std::filesystem::path path, Report& report, std::string_view producer) {
  if (std::ranges::any_of(files_, [&](const File& file) { return file.path == path; })) {
    throw UsageError{"two reports have the same name, " + path.string()};
  }
  files_.push_back({std::move(path), &report, producer});
  run_->require(Need::results);
  run_->require(Need::output);
}

std::vector<journal::ReportRequested> ReportFiles::requested() const {
  std::vector<journal::ReportRequested> reports;
  reports.reserve(files_.size());
  for (const File& file : files_) reports.push_back({std::string{file.producer}, file.path});
  return reports;
}

void ReportFiles::write(const File& file) const {
  replace_file(file.path, [&](Output& output) { file.report->write(*run_, output); });
}

void ReportFiles::begin() {
  if (files_.empty()) return;
  run_->as_if_killed(std::string{unfinished} + remedy, [&] {
    for (File& file : files_) {
      std::error_code ignored;
      file.existed = std::filesystem::exists(file.path, ignored);
      write(file);
    }
  });
  last_refresh_ = Clock::now();
}

bool ReportFiles::is_due() const {
  // Refreshing takes at most a tenth of the time.
  const auto cost = cost_per_result_ * static_cast<std::int64_t>(run_->facts().counts.total());
  return !files_.empty() && Clock::now() - last_refresh_ >=
                                std::max<Clock::duration>(std::chrono::seconds{1}, cost * 10);
}

void ReportFiles::refresh_if_due(const std::string& activity) {
  const std::size_t total = run_->facts().counts.total();
  if (!is_due() || (total == last_total_ && activity == last_activity_)) return;
  last_total_ = total;
  last_activity_ = activity;
  refresh(std::string{unfinished} + " during or after " + activity + remedy);
}

void ReportFiles::refresh(const std::string& reason) {
  if (files_.empty()) return;
  const auto start = Clock::now();
  run_->as_if_killed(reason, [&] {
    for (const File& file : files_) {
      try {
        write(file);
      } catch (const std::exception&) {
        continue;  // The file on disk still says "incomplete", and there may be room later.
      }
    }
  });
  last_refresh_ = Clock::now();
  // A small report's time is mostly that of creating its file.
  constexpr std::size_t least_telling = 1000;
  cost_per_result_ =
      (last_refresh_ - start) / static_cast<std::int64_t>(std::max(least_telling, last_total_));
}

bool ReportFiles::finish() {
  bool all_written = true;
  for (const File& file : files_) {
    try {
      write(file);
      run_->add_report({.path = file.path,
                        .description = file.existed ? "overwritten" : "",
                        .producer = std::string{file.producer}});
    } catch (const std::exception& error) {
      all_written = false;
      run_->fail(std::string{"The report could not be finished: "} + error.what());
    }
  }
  return all_written;
}

}  // namespace proctor
