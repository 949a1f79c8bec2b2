#include "build_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/ci.hpp>
#include <proctor/output.hpp>
#include <proctor/reporting.hpp>

#include "options.hpp"
#include "reporter/findings.hpp"
#include "reporter/summary.hpp"
#include "reporter/wording.hpp"

namespace proctor::azdo {
namespace {

using namespace reporter;

constexpr std::size_t longest_issue = 4000;
constexpr std::size_t largest_summary = 512U << 10U;

std::string issue_at(Severity severity, const std::optional<Place>& place, std::string_view text) {
  std::string where;
  if (place) where = ";sourcepath=" + azure_property(place->file);
  if (place && place->line > 0) where += fmt::format(";linenumber={};columnnumber=1", place->line);
  return fmt::format("##vso[task.logissue type={}{}]{}\n", name_of(severity), where,
                     azure_escaped(text));
}

std::string text_of(const Result& result, const RunFacts& facts) {
  std::string text = name_in_run(result.test, facts);
  const std::string& compiler = result.test.executable->compiler;
  if (!compiler.empty()) text += fmt::format(" [{}]", start_of(compiler, 40));
  const std::string labels = labels_of(result);
  text += "\n" + details_of(result, longest_issue - text.size() - labels.size());
  return labels.empty() ? text : text + " " + labels;
}

std::string link_to(const Place& place) {
  const std::string_view repository = variable("BUILD_REPOSITORY_URI");
  const std::string_view commit = variable("BUILD_SOURCEVERSION");
  const std::string_view provider = variable("BUILD_REPOSITORY_PROVIDER");
  if (repository.empty() || commit.empty()) return {};
  if (provider.starts_with("GitHub")) {
    const std::size_t suffix = repository.ends_with(".git") ? 4 : 0;
    return github_link(repository.substr(0, repository.size() - suffix), commit, place);
  }
  if (provider != "TfsGit") return {};
  const int line = std::max(place.line, 1);
  return fmt::format(
      "{}?path=/{}&version=GC{}&line={}&lineEnd={}&lineStartColumn=1&lineEndColumn=1", repository,
      url_encoded(place.file, "/"), commit, line, line + 1LL);
}

}  // namespace

std::string issue_command(Severity severity, std::string_view text) {
  return issue_at(severity, std::nullopt, text);
}

std::size_t annotate(Run& run, const Settings& settings, const Repository& repository) {
  const RunFacts& facts = run.facts();
  // The console of a test run has issued its notes already.
  const auto issued = [&](Severity severity) -> std::size_t {
    return facts.rerun_command ? std::ranges::count(facts.notes, severity, &Note::severity) : 0;
  };
  AnnotationRules rules{.demotes_all = settings.text(options::severity) == "warning",
                        .demotes_known_flaky = settings.has(options::demote),
                        .errors_used = issued(Severity::error),
                        .warnings_used = issued(Severity::warning)};
  if (const auto error = error_of(facts)) {
    run.print(issue_command(rules.demotes_all ? Severity::warning : Severity::error,
                            error->title + "\n" + error->text));
    ++(rules.demotes_all ? rules.warnings_used : rules.errors_used);
  }
  const Annotations annotations = choose_annotations(facts, rules);
  for (const auto& [result, severity] : annotations.chosen) {
    run.print(issue_at(severity, repository.blame(*result), text_of(*result, facts)));
  }
  if (!annotations.left_out.empty()) run.print(inert_text(annotations.left_out) + "\n");
  return rules.warnings_used +
         std::ranges::count(annotations.chosen, Severity::warning, &Annotation::severity);
}

void add_summary(Run& run, const Settings& settings, const Repository& repository) {
  const std::filesystem::path path = settings.report_path(options::summary);
  const std::string text = markdown_summary(
      run.facts(), {.repository = repository, .link = link_to, .most_bytes = largest_summary});
  replace_file(path, [&](Output& output) { output << text; });
  run.print(fmt::format("##vso[task.uploadsummary]{}\n", azure_escaped(path.string())));
}

}  // namespace proctor::azdo
