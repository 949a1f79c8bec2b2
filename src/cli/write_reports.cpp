#include "cli/write_reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/extension.hpp>
#include <proctor/output.hpp>
#include <proctor/usage_error.hpp>
#include <set>

#include "settings/catalog.hpp"
#include "settings/spelling.hpp"
#include "settings/state.hpp"
#include "startup/builder_state.hpp"

namespace proctor::cli {
namespace {

/// An extension, and its option that names a report.
struct Writer {
  const Extension* extension;
  const Option* file_name;
};

/// One for each format.
std::vector<Writer> all_writers() {
  Builder builder;
  add_self_registered_extensions(builder);
  std::vector<Writer> writers;
  for (const Extension* extension : builder.state().extensions) {
    for (const Option* option : options_of(*extension)) {
      if (names_a_report(*option)) writers.push_back({extension, option});
    }
  }
  return writers;
}

Writer writer_of(const std::filesystem::path& path) {
  std::vector<std::string_view> endings;
  for (const Writer& writer : all_writers()) {
    if (ends_with_word(path.native(), writer.file_name->ending)) return writer;
    endings.push_back(writer.file_name->ending);
  }
  throw UsageError{fmt::format("cannot tell the format of {}: its name must end in one of {}",
                               path.string(), fmt::join(endings, ", "))};
}

/// What a test executable would have, if it was asked for this report alone.
Settings settings_for(const Writer& writer, const std::filesystem::path& path) {
  auto state = std::make_shared<Settings::State>();
  state->dialect = Dialect::platform;
  state->results_directory = path.parent_path();
  state->settings.push_back({writer.file_name, {path.filename().string()}});
  for (const Option* option : options_of(*writer.extension)) {
    if (option->name == writer.file_name->needs) state->settings.push_back({option, {"true"}});
  }
  return Settings{std::move(state)};
}

/// Takes the report, and leaves the path: that has had its placeholders and blanks replaced.
class ReportTaker final : public Setup {
 public:
  void report(std::filesystem::path /*path*/, std::unique_ptr<Report> report) override {
    taken = std::move(report);
  }
  void observe(std::unique_ptr<Observer> /*observer*/) override {}
  void judge(std::unique_ptr<Policy> /*policy*/) override {}
  void launch(std::unique_ptr<Launcher> /*launcher*/) override {}
  void drive(std::unique_ptr<Driver> /*driver*/) override {}

  std::unique_ptr<Report> taken;
};

}  // namespace

bool has_writer(std::string_view extension) {
  return std::ranges::any_of(
      all_writers(), [&](const Writer& writer) { return writer.extension->name == extension; });
}

void check_report_paths(const Paths& paths) {
  std::set<std::filesystem::path> seen;
  for (const auto& path : paths) {
    std::ignore = writer_of(path);
    if (is_directory(path)) throw UsageError{"the output " + path.string() + " is a directory"};
    if (!seen.insert(weakly_canonical(absolute(path))).second) {
      throw UsageError{"the output " + path.string() + " is named twice"};
    }
  }
}

void judge_by_results(RunState& run) {
  run.review();
  const RunFacts& facts = run.facts();
  ExitCode code = ExitCode::success;
  if (facts.counts.total() == 0) code = ExitCode::no_tests;
  if (facts.counts.failed > facts.counts.excused) code = ExitCode::tests_failed;
  if (!facts.incomplete.empty()) code = ExitCode::host_died;
  run.set_verdict({code, static_cast<int>(code)});
}

void write_reports(RunState& run, const Paths& paths) {
  std::vector<std::unique_ptr<Report>> reports;
  for (const auto& path : paths) {
    const Writer writer = writer_of(path);
    ReportTaker taker;
    writer.extension->attach(taker, settings_for(writer, absolute(path).lexically_normal()));
    reports.push_back(std::move(taker.taken));
  }
  // What one of them notes as it prepares must be in all.
  for (const auto& report : reports) {
    report->on(RunStarted{}, run);
    report->on(RunFinishing{}, run);
  }
  run.with_verdict_as_result([&] {
    for (std::size_t index = 0; index < paths.size(); ++index) {
      replace_file(paths[index], [&](Output& output) { reports[index]->write(run, output); });
      run.add_report({.path = paths[index]});
    }
  });
}

}  // namespace proctor::cli
