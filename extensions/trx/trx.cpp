#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <proctor/extension.hpp>
#include <proctor/output.hpp>
#include <utility>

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
std::string name_of_run(const RunFacts& facts) {
  std::string time = rendered(Timestamp{facts.start});
  std::ranges::replace(time, 'T', ' ');
  return facts.user + "@" + facts.machine + " " + time.substr(0, time.find('+'));
}

Guid chosen_run_id(Guid own) {
  const char* const given = std::getenv("TESTINGPLATFORM_TRX_TESTRUN_ID");
  return Guid::parse(given == nullptr ? "" : given).value_or(own);
}

/// `write` needs no events. They let it do work early, and warn on the console.
class TrxReport final : public Report {
 public:
  explicit TrxReport(std::filesystem::path directory) : directory_{std::move(directory)} {}

  void on(const Event& event, Run& run) override {
    const RunFacts& facts = run.facts();
    Identity& own = identity(facts);
    if (std::holds_alternative<ResultAdded>(event)) {
      // Now, while the host is busy with the next tests.
      while (own.test_ids.size() < facts.results.size()) {
        own.test_ids.push_back(Guid::of_test(facts.results[own.test_ids.size()].test.uid));
      }
      return;
    }
    if (const auto* added = std::get_if<ArtifactAdded>(&event)) {
      own.deployment.place(added->artifact.path, {});
    } else if (std::holds_alternative<RunFinishing>(event)) {
      place_result_files(facts, own);
    }
    for (std::string& warning : std::exchange(own.deployment.warnings(), {})) {
      run.add_note(Severity::warning, std::move(warning));
    }
  }

  void write(const Run& run, Output& output) override {
    write_document(run, identity(run.facts()), output);
  }

 private:
  Identity& identity(const RunFacts& facts) {
    if (!identity_) identity_.emplace(facts, directory_);
    return *identity_;
  }

  static void place_result_files(const RunFacts& facts, Identity& own) {
    std::size_t index = 0;
    for (const Result& result : facts.results) {
      std::size_t number = 0;
      const auto place = [&](const Result& attempt) {
        for (const Artifact& file : attempt.evidence().attachments) {
          own.deployment.place(file.path, own.execution_id(index, number));
        }
        ++number;
      };
      if (result.has_evidence()) {
        std::ranges::for_each(result.evidence().earlier_attempts, place);
        place(result);
      }
      ++index;
    }
  }

  std::filesystem::path directory_;
  std::optional<Identity> identity_;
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

Identity::Identity(const RunFacts& facts, const std::filesystem::path& directory)
    : family{facts.id.empty() ? Guid::random() : Guid::of_test(facts.id)},
      run_id{chosen_run_id(family)},
      run_name{name_of_run(facts)},
      deployment_root{safe_file_name(plain_text(run_name))},
      deployment{directory / deployment_root, facts.machine} {}

}  // namespace proctor::trx

PROCTOR_EXTENSION(trx, proctor::trx::extension);
