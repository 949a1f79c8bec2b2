#include "state/attachments.hpp"

#include <string>

namespace proctor {
namespace {

constexpr std::string_view attachments = "attachments";

/// A test can write anything to its journal, and a link where its copy was.
bool is_stored_attachment(const std::filesystem::path& results, const std::filesystem::path& path) {
  if (path.empty() || *path.begin() != attachments) return false;
  std::error_code error;
  const auto real = std::filesystem::canonical(results / path, error);
  return !error && real == std::filesystem::canonical(results, error) / path &&
         std::filesystem::is_regular_file(real, error);
}

}  // namespace

std::filesystem::path attachment_folder(const RunFacts& facts) {
  return facts.results_directory / attachments / facts.id;
}

void take_attachment(RunState& run, const journal::FileAttached& record, Result* test) {
  const std::filesystem::path& results = run.facts().results_directory;
  std::string_view trouble = record.trouble;
  if (trouble.empty() && !is_stored_attachment(results, record.path)) {
    trouble = "its copy is not in the results directory";
  }
  if (!trouble.empty()) {
    std::string text{record.source.empty() ? "A file without a name" : record.source};
    text.append(" is not attached to ").append(test != nullptr ? test->test.uid : "the run");
    run.add_note(Severity::warning, text.append(": ").append(trouble));
    return;
  }
  Artifact artifact{.path = results / record.path, .producer = "attach"};
  if (test != nullptr) {
    test->edit_evidence().attachments.push_back(std::move(artifact));
  } else {
    run.add_artifact(std::move(artifact));
  }
}

}  // namespace proctor
