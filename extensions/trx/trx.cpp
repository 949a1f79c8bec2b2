#include <algorithm>
#include <array>
#include <cstdlib>
#include <proctor/extension.hpp>
#include <proctor/output.hpp>
#include <system_error>

#include "document.hpp"

namespace proctor::trx {
namespace {

constexpr Option enabled{
    .name = "report-trx", .help = "Write a TRX report.", .conflicts = "list-tests"};
constexpr Option filename{.name = "report-trx-filename",
                          .help = "Name of the report in the results directory.",
                          .takes = Takes::file_name,
                          .fallback = "{asm}_{tfm}_{arch}.trx",
                          .ending = ".trx",
                          .needs = "report-trx"};

/// `user@machine 2026-03-01 10:00:00.0000000`
std::string run_name(const RunFacts& facts) {
  std::string time = rendered(Timestamp{facts.start});
  std::ranges::replace(time, 'T', ' ');
  return facts.user + "@" + facts.machine + " " + time.substr(0, time.find('+'));
}

Guid chosen_run_id() {
  const char* const given = std::getenv("TESTINGPLATFORM_TRX_TESTRUN_ID");
  const auto id = Guid::parse(given == nullptr ? "" : given);
  return id ? *id : Guid::random();
}

class TrxReport final : public Report {
 public:
  explicit TrxReport(std::filesystem::path directory) : directory_{std::move(directory)} {}

  void on(const Event& event, Run& run) override {
    if (const auto* added = std::get_if<ResultAdded>(&event)) {
      // Now, while the host is busy with the next tests.
      const Result& result = added->result;
      if (!result.was_retried()) identity_.test_ids.push_back(Guid::of_test(result.test.uid));
    } else if (const auto* artifact = std::get_if<ArtifactAdded>(&event)) {
      attach(artifact->artifact, run);
    } else if (std::holds_alternative<RunStarted>(event)) {
      identify(run.facts());
    }
  }

  void write(const Run& run, Output& output) override { write_document(run, identity_, output); }

 private:
  void identify(const RunFacts& facts) {
    if (!identity_.run_name.empty()) return;
    identity_.run_id = chosen_run_id();
    identity_.family = Guid::random();
    identity_.run_name = run_name(facts);
    identity_.deployment_root = safe_file_name(identity_.run_name);
  }

  /// Readers look for attachments in a folder beside the report, wherever that is.
  void attach(const Artifact& artifact, Run& run) {
    // An observer before this one may add an artifact as the run starts.
    identify(run.facts());
    const auto inputs = directory_ / identity_.deployment_root / "In";
    const std::filesystem::path machine = safe_file_name(run.facts().machine);
    const std::filesystem::path name = safe_file_name(artifact.path.filename().string());
    try {
      auto reference = machine / name;
      for (int clash = 1; std::filesystem::exists(inputs / reference); ++clash) {
        reference = machine / (name.stem().string() + "_" + std::to_string(clash) +
                               name.extension().string());
      }
      link_or_copy_file(artifact.path, inputs / reference);
      identity_.attachments.push_back({artifact.producer, reference.generic_string()});
    } catch (const std::system_error& error) {
      run.add_note(Severity::warning,
                   artifact.path.string() + " is not attached to the TRX: " + error.what());
    }
  }

  std::filesystem::path directory_;
  Identity identity_;
};

void attach(Setup& setup, const Settings& settings) {
  if (!settings.boolean(enabled)) return;
  const auto path = settings.report_path(filename);
  setup.report(path, std::make_unique<TrxReport>(path.parent_path()));
}

constexpr std::array options{&enabled, &filename};
constexpr Extension extension{.name = "trx",
                              .version = PROCTOR_VERSION,
                              .description = "TRX reports, for Azure DevOps and Visual Studio",
                              .attach = attach,
                              .options = options.data(),
                              .option_count = options.size(),
                              .needs_static_objects = false};

}  // namespace
}  // namespace proctor::trx

PROCTOR_EXTENSION(trx, proctor::trx::extension);
