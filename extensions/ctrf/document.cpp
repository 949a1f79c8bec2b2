#include "document.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <map>
#include <proctor/reporting.hpp>

#include "build.hpp"
#include "json.hpp"

namespace proctor::ctrf {
namespace {

using namespace std::literals;

constexpr std::size_t longest_text = 256U << 10U;

std::int64_t milliseconds(Duration duration) { return duration / 1ms; }
std::int64_t milliseconds(TimePoint time) { return time.time_since_epoch() / 1ms; }

/// Readers take `other` for harmless, so every kind of failure is `failed`.
std::string_view status_of(Outcome outcome) {
  return is_failure(outcome) ? "failed" : name_of(outcome);
}

/// As MTP spells it. Empty if the status says all.
std::string_view raw_status_of(Outcome outcome) {
  if (outcome == Outcome::timed_out) return "timedOut";
  return name_of(outcome) == status_of(outcome) ? "" : name_of(outcome);
}

std::string trace_of(const Evidence& evidence) {
  if (!evidence.stack.empty()) return describe(evidence.stack);
  std::string trace;
  for (const Failure& failure : evidence.failures) {
    if (!failure.file.empty())
      trace += "at " + failure.file + ":" + std::to_string(failure.line) + "\n";
  }
  return trace;
}

void write_properties(Members& object, const std::vector<Property>& properties) {
  for (const auto& [key, value] : properties) object.text(key, value);
}

/// Traits and properties. A key that comes more than once has an array.
void write_labels(Members& test, const Result& result) {
  std::map<std::string, std::vector<std::string_view>> values;
  for (const auto* list : {&result.test.traits, &result.evidence().properties}) {
    for (const auto& [key, value] : *list) values[plain_text(key)].push_back(value);
  }
  Members labels{test, "labels", "{"};
  for (const auto& [key, texts] : values) {
    Members list{labels.item() << JsonString{key} << ":", texts.size() > 1 ? "[" : ""};
    for (const auto text : texts)
      list.item() << JsonString{fitted_text(std::string{text}, longest_text)};
    list.close(texts.size() > 1 ? "]" : "");
  }
  labels.close("}");
  Members tags{test, "tags", "["};
  for (const auto tag : values["TestCategory"]) {
    tags.item() << JsonString{fitted_text(std::string{tag}, longest_text)};
  }
  tags.close("]");
}

class Document {
 public:
  Document(const Run& run, const std::filesystem::path& directory, Output& output)
      : run_{run}, facts_{run.facts()}, directory_{directory}, output_{output} {
    for (const Executable& executable : facts_.executables) {
      positions_.emplace(&executable, positions_.size());
    }
  }

  void write() {
    Members root{output_, "{"};
    root.text("reportFormat", "CTRF");
    root.text("specVersion", "0.0.0");
    if (Guid::parse(facts_.id)) root.text("reportId", facts_.id);
    const char* const logical_run = std::getenv("TESTINGPLATFORM_LOGICAL_RUN_ID");
    root.text("runId", logical_run != nullptr && *logical_run != '\0' ? logical_run : facts_.id);
    root.key("timestamp") << "\""sv << Timestamp{facts_.finish} << "\""sv;
    root.text("generatedBy", "Proctor " PROCTOR_VERSION);
    Members results{root, "results", "{"};
    write_tool(results);
    write_summary(results);
    write_environment(results);
    write_run(results);
    write_tests(results.key("tests"));
    results.close("}");
    root.close("}\n");
  }

 private:
  void write_tool(Members& results) const {
    const auto& all = facts_.executables;
    const bool is_one_framework =
        !all.empty() && std::ranges::all_of(all, [&](const Executable& one) {
          return !one.framework.empty() && one.framework == all.front().framework;
        });
    results.key("tool") << R"({"name":)"
                        << JsonString{is_one_framework ? all.front().framework : "proctor"} << "}";
  }

  void write_summary(Members& results) const {
    const Counts& counts = facts_.counts;
    results.key("summary") << R"({"tests":)" << counts.total() << R"(,"passed":)" << counts.passed
                           << R"(,"failed":)" << counts.failed << R"(,"skipped":)" << counts.skipped
                           << R"(,"pending":0,"other":0,"flaky":)" << counts.flaky << R"(,"start":)"
                           << milliseconds(facts_.start) << R"(,"stop":)"
                           << milliseconds(facts_.finish) << R"(,"duration":)"
                           << milliseconds(facts_.finish - facts_.start) << "}";
  }

  void write_environment(Members& results) const {
    Members environment{results, "environment", "{"};
    if (facts_.executables.size() == 1)
      environment.text("appName", facts_.executables.front().name);
    for (const auto& [key, value] : describe_build()) {
      std::int64_t number = 0;
      if (key != "buildNumber") {
        environment.text(key, value);
      } else if (std::from_chars(value.data(), value.data() + value.size(), number).ec ==
                 std::errc{}) {
        environment.key(key) << number;
      }
    }
    environment.text("osPlatform", "linux");
    environment.text("testEnvironment", facts_.configuration);
    if (const auto& shard = facts_.shard) {
      environment.key("shardId") << "\"" << shard->index << "/" << shard->count << "\"";
    }
    Members extra{environment, "extra", "{"};
    extra.text("user", facts_.user);
    extra.text("machine", facts_.machine);
    if (facts_.verdict) extra.key("exitCode") << facts_.verdict->exit_status;
    extra.close("}");
    environment.close("}");
  }

  /// What the schema has no place for.
  void write_run(Members& results) {
    Members extra{results, "extra", "{"};
    Members own{extra, "proctor", "{"};
    write_properties(own, properties_of(facts_));
    Members executables{own, "executables", "["};
    for (const Executable& executable : facts_.executables) {
      Members object{executables.item(), "{"};
      write_properties(object, properties_of(executable));
      object.close("}");
    }
    executables.close("]");
    Members notes{own, "notes", "["};
    for (const Note& note : facts_.notes) {
      notes.item() << R"({"severity":)" << JsonString{name_of(note.severity)} << R"(,"text":)"
                   << JsonString{fitted_text(note.text, longest_text)} << "}";
    }
    notes.close("]");
    write_lines(own, "stdout", facts_.output_outside_tests);
    own.close("}");
    write_attachments(extra, facts_.artifacts);
    extra.close("}");
  }

  void write_tests(Output& output) {
    const TestIds tests = identify_tests(facts_);
    Members list{output, "["};
    std::size_t index = 0;
    for (const Result& result : facts_.results) {
      const Test& test = result.test;
      list.item() << "\n{\"name\":"sv << JsonString{test.uid.empty() ? "(unnamed)"sv : test.uid}
                  << R"(,"testId":")"sv << GuidText{tests.ids[index++]} << "\""sv;
      Members object{output, ","};
      write_test(object, result);
      object.close("}");
    }
    list.close("\n]");
  }

  void write_test(Members& object, const Result& result) {
    const Test& test = result.test;
    write_attempt(object, result);
    if (!test.suite.empty()) object.key("suite") << "["sv << JsonString{test.suite} << "]"sv;
    object.text("filePath", test.file);
    if (test.line > 0) object.key("line") << test.line;
    object.text("rawStatus", raw_status_of(result.outcome));
    if (result.has_evidence() || !test.traits.empty()) {
      write_labels(object, result);
      write_earlier_attempts(object, result);
    }
    Members extra{object, "extra", "{"};
    extra.text("method", test.name);
    if (positions_.size() > 1) extra.key("executable") << positions_.at(test.executable);
    if (test.is_phase) extra.key("phase") << "true";
    if (result.has_evidence()) write_findings(extra, result.evidence());
    extra.close("}");
  }

  /// What a test and each of its earlier attempts have alike.
  void write_attempt(Members& object, const Result& result) {
    object.item() << R"("status":")"sv << status_of(result.outcome) << R"(","duration":)"sv
                  << milliseconds(result.duration) << R"(,"start":)"sv << milliseconds(result.start)
                  << R"(,"stop":)"sv << milliseconds(result.start + result.duration);
    if (!result.has_evidence()) return;
    const Evidence& evidence = result.evidence();
    object.text("message", fitted_text(message_of(result), longest_text));
    object.text("trace", fitted_text(trace_of(evidence), longest_text));
    write_lines(object, "stdout", evidence.standard_output);
    write_lines(object, "stderr", evidence.standard_error);
    write_attachments(object, evidence.attachments);
  }

  void write_earlier_attempts(Members& object, const Result& result) {
    if (!result.was_retried()) return;
    object.key("retries") << result.evidence().earlier_attempts.size();
    object.key("flaky") << (result.is_flaky() ? "true" : "false");
    Members attempts{object, "retryAttempts", "["};
    int number = 0;
    for (const Result& attempt : result.evidence().earlier_attempts) {
      Members fields{attempts.item(), "{"};
      fields.key("attempt") << ++number;
      write_attempt(fields, attempt);
      Members extra{fields, "extra", "{"};
      extra.text("rawStatus", raw_status_of(attempt.outcome));
      write_findings(extra, attempt.evidence());
      extra.close("}");
      fields.close("}");
    }
    attempts.close("]");
  }

  static void write_findings(Members& extra, const Evidence& evidence) {
    if (evidence.excused) extra.key("excused") << "true";
    Members labels{extra, "labels", "["};
    for (const std::string& label : evidence.labels) labels.item() << JsonString{label};
    labels.close("]");
    Members reports{extra, "sanitizerReports", "["};
    for (const Failure& report : evidence.sanitizer_reports) {
      reports.item() << JsonString{fitted_text(describe({report}), longest_text)};
    }
    reports.close("]");
  }

  void write_lines(Members& object, std::string_view key, StoredText stored) const {
    if (stored.size == 0) return;
    const std::string text = fitted_text(run_.read(stored), longest_text);
    Members lines{object, key, "["};
    for (std::size_t start = 0; start < text.size();) {
      const std::size_t end = std::min(text.find('\n', start), text.size());
      lines.item() << JsonString{std::string_view{text}.substr(start, end - start)};
      start = end + 1;
    }
    lines.close("]");
  }

  void write_attachments(Members& object, const std::vector<Artifact>& attachments) const {
    Members list{object, "attachments", "["};
    for (const Artifact& attachment : attachments) {
      Members fields{list.item(), "{"};
      fields.key("name") << JsonString{attachment.path.filename().string()};
      fields.text("contentType", content_type(attachment.path));
      fields.key("path") << JsonString{attachment.path.string()};
      Members extra{fields, "extra", "{"};
      extra.text("relativePath", relative_reference(attachment.path, directory_));
      extra.text("description", attachment.description);
      extra.text("producer", attachment.producer);
      extra.close("}");
      fields.close("}");
    }
    list.close("]");
  }

  const Run& run_;
  const RunFacts& facts_;
  const std::filesystem::path& directory_;
  Output& output_;
  std::map<const Executable*, std::size_t> positions_;
};

class CtrfReport final : public Report {
 public:
  explicit CtrfReport(std::filesystem::path directory) : directory_{std::move(directory)} {}
  void write(const Run& run, Output& output) override { Document{run, directory_, output}.write(); }

 private:
  std::filesystem::path directory_;
};

}  // namespace

std::unique_ptr<Report> make_report(std::filesystem::path directory) {
  return std::make_unique<CtrfReport>(std::move(directory));
}

}  // namespace proctor::ctrf
