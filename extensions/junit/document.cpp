#include "document.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <proctor/output.hpp>
#include <proctor/reporting.hpp>
#include <utility>

#include "layout.hpp"

namespace proctor::junit {
namespace {

using namespace std::literals;

constexpr std::size_t longest_name = 480;  // With a suffix, within Azure's 512.
constexpr std::size_t longest_summary = 16U << 10U;

/// GitLab wants a path from the project's folder; Jenkins and Azure take an absolute one.
std::string path_for_readers(const std::filesystem::path& file) {
  if (const char* const project = std::getenv("CI_PROJECT_DIR")) {
    std::error_code ignored;
    std::string inside = relative_reference(std::filesystem::absolute(file, ignored), project);
    if (!inside.starts_with("../")) return inside;
  }
  return file.string();
}

void add_markers(const std::vector<Artifact>& attachments, std::string& text) {
  for (const Artifact& attachment : attachments) {
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    text += "[[ATTACHMENT|" + path_for_readers(attachment.path) + "]]\n";
  }
}

/// Whether the uid is the suite, a dot and the name, and all three are written as they are.
bool is_plainly_named(const Test& test) {
  const std::size_t dot = test.suite.size();
  return dot > 0 && test.uid.size() == dot + 1 + test.name.size() &&
         test.uid.size() <= longest_name && test.uid[dot] == '.' &&
         test.uid.starts_with(test.suite) && test.uid.ends_with(test.name);
}

class Document {
 public:
  Document(const Run& run, const std::filesystem::path& directory, Output& output)
      : run_{run}, facts_{run.facts()}, directory_{directory}, output_{output}, layout_{facts_} {}

  void write() {
    const bool is_one_program = facts_.executables.size() == 1;
    output_ << "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<testsuites name=\""sv
            << XmlAttribute{is_one_program ? facts_.executables.front().name : "All tests"sv};
    write_totals(layout_.totals);
    output_ << "\">\n"sv;
    for (std::size_t id = 0; id < layout_.suites.size(); ++id) write_suite(layout_.suites[id], id);
    output_ << "</testsuites>\n"sv;
  }

 private:
  void write_totals(const Totals& totals) {
    output_ << "\" tests=\""sv << totals.tests << "\" failures=\""sv << totals.failures
            << "\" errors=\""sv << totals.errors << "\" skipped=\""sv << totals.skipped
            << "\" time=\""sv << Seconds{totals.time};
  }

  /// The first suite also carries what belongs to the run as a whole.
  void write_suite(const Suite& suite, std::size_t id) {
    const std::string name = fitted_name(suite.name, longest_name);
    // Readers expect no zone.
    const std::string start = rendered(Timestamp{suite.start}).substr(0, 23);
    output_ << "  <testsuite name=\""sv << XmlAttribute{name};
    write_totals(suite.totals);
    output_ << "\" timestamp=\""sv << start << "\" hostname=\""sv << XmlAttribute{facts_.machine}
            << "\" id=\""sv << id << "\">\n    <properties>\n"sv;
    write_properties("proctor.", properties_of(*suite.executable));
    if (id == 0) {
      write_properties("proctor.", properties_of(facts_));
      for (const Note& note : facts_.notes) {
        write_property("proctor.note.", name_of(note.severity), note.text);
      }
      write_attachments("proctor.", facts_.artifacts);
    } else {
      write_property("proctor.", "run-id", facts_.id);
    }
    output_ << "    </properties>\n"sv;
    class_name_ = "\" classname=\"" + rendered(XmlAttribute{name}) + "\" time=\"";
    for (const Result* result : suite.results) write_case(*result);
    if (id == 0) write_run_output();
    output_ << "  </testsuite>\n"sv;
  }

  void write_run_output() {
    std::string text = read(facts_.output_outside_tests);
    add_markers(facts_.artifacts, text);
    write_element("    ", "system-out", text);
    std::string notes;
    for (const Note& note : notes_for_report(facts_)) notes.append(note.text).append("\n");
    write_element("    ", "system-err", fitted_text(std::move(notes), 1U << 20U));
  }

  void write_case(const Result& result) {
    const Test& test = result.test;
    const auto suffix = layout_.suffixes.find(&result);
    const bool has_suffix = suffix != layout_.suffixes.end();
    const bool is_plain = !has_suffix && is_plainly_named(test);
    output_ << "    <testcase name=\""sv;
    if (is_plain) {
      output_ << XmlAttribute{test.name};
    } else {
      output_ << XmlAttribute{fitted_name(test.name.empty() ? test.uid : test.name, longest_name)};
      if (has_suffix) output_ << XmlAttribute{suffix->second};
    }
    output_ << class_name_ << Seconds{result.duration};
    if (!test.file.empty()) output_ << file_attribute(test);
    if (test.line > 0) output_ << "\" line=\""sv << test.line;
    if (is_plain && result.outcome == Outcome::passed && !result.has_evidence() && !test.is_phase &&
        test.traits.empty()) {
      output_ << "\" />\n"sv;
      return;
    }
    output_ << "\">\n"sv;
    write_case_properties(result, is_plain);
    write_verdict(result);
    std::string text = read(result.evidence().standard_output);
    add_markers(result.evidence().attachments, text);
    for (const Result& attempt : result.evidence().earlier_attempts) {
      write_attempt(attempt, result.is_flaky());
      add_markers(attempt.evidence().attachments, text);
    }
    write_element("      ", "system-out", text);
    write_element("      ", "system-err", read(result.evidence().standard_error));
    output_ << "    </testcase>\n"sv;
  }

  const std::string& file_attribute(const Test& test) {
    const auto [entry, is_new] = files_.try_emplace({test.executable, test.file});
    if (is_new) {
      const std::string path = path_for_readers(openable_path(test.file, test.executable));
      entry->second = "\" file=\"" + rendered(XmlAttribute{path});
    }
    return entry->second;
  }

  void write_case_properties(const Result& result, bool is_plain) {
    const Test& test = result.test;
    const Evidence& evidence = result.evidence();
    opening_ = "      <properties>\n";
    if (!is_plain) {
      write_property("proctor.", "uid", test.uid);
      write_property("proctor.", "suite", test.suite);
      write_property("proctor.", "name", test.name);
    }
    if (test.is_phase) write_property("proctor.", "phase", "true");
    if (evidence.excused) write_property("proctor.", "excused", "true");
    for (const std::string& label : evidence.labels) write_property("proctor.", "label", label);
    write_properties("trait.", test.traits);
    for (const auto& [key, value] : evidence.properties) {
      // A test's own key must not be read back as one of ours, such as `proctor.excused`.
      const bool is_reserved = key.starts_with("proctor.") || key.starts_with("trait.");
      write_property(is_reserved ? "proctor.property." : "", key, value);
    }
    write_files_and_reports("proctor.", evidence);
    int number = 0;
    for (const Result& attempt : evidence.earlier_attempts) {
      const std::string prefix = "proctor.attempt." + std::to_string(++number) + ".";
      write_property(prefix, "time", rendered(Seconds{attempt.duration}));
      write_files_and_reports(prefix, attempt.evidence());
    }
    if (std::exchange(opening_, {}).empty()) output_ << "      </properties>\n"sv;
  }

  void write_files_and_reports(std::string_view prefix, const Evidence& evidence) {
    write_attachments(prefix, evidence.attachments);
    for (const Failure& report : evidence.sanitizer_reports) {
      write_property(prefix, "sanitizer-report", describe({report}));
    }
  }

  void write_verdict(const Result& result) {
    if (result.outcome == Outcome::passed) return;
    const std::string_view failure = result.outcome == Outcome::failed ? "failure" : "error";
    const std::string_view element = is_failure(result.outcome) ? failure : "skipped";
    const std::string body = open_verdict(element, result);
    output_ << XmlText{body} << "</"sv << element << ">\n"sv;
  }

  void write_attempt(const Result& attempt, bool is_flaky) {
    const std::string element = (is_flaky ? "flaky"s : "rerun"s) +
                                (attempt.outcome == Outcome::failed ? "Failure" : "Error");
    const std::string body = open_verdict(element, attempt);
    output_ << "\n"sv;
    write_element("        ", "stackTrace", body);
    write_element("        ", "system-out", read(attempt.evidence().standard_output));
    write_element("        ", "system-err", read(attempt.evidence().standard_error));
    output_ << "      </"sv << element << ">\n"sv;
  }

  /// Returns the body, which repeats the message because GitLab shows nothing else.
  std::string open_verdict(std::string_view element, const Result& result) {
    std::string text = message_of(result);
    output_ << "      <"sv << element << " message=\""sv
            << XmlAttribute{fitted_text(text, std::min(longest_summary, layout_.text_limit))}
            << "\" type=\""sv << name_of(result.outcome) << "\">"sv;
    const std::string stack = unquoted_stack(result.evidence(), "   ");
    if (!stack.empty()) text += "\n" + stack;
    return fitted_text(std::move(text), layout_.text_limit);
  }

  /// From the report's folder, so that they can be found after a move to another machine.
  void write_attachments(std::string_view prefix, const std::vector<Artifact>& attachments) {
    for (const Artifact& attachment : attachments) {
      write_property(prefix, "attachment", relative_reference(attachment.path, directory_));
    }
  }

  void write_properties(std::string_view prefix, const std::vector<Property>& properties) {
    for (const auto& [key, value] : properties) write_property(prefix, key, value);
  }

  void write_property(std::string_view prefix, std::string_view key, std::string_view value) {
    output_ << std::exchange(opening_, {}) << "        <property name=\""sv << prefix
            << XmlAttribute{fitted_name(key, longest_name)} << "\" value=\""sv
            << XmlAttribute{fitted_text(std::string{value}, longest_summary)} << "\" />\n"sv;
  }

  void write_element(std::string_view indent, std::string_view name, std::string_view text) {
    if (text.empty()) return;
    output_ << indent << "<"sv << name << ">"sv << XmlText{text} << "</"sv << name << ">\n"sv;
  }

  [[nodiscard]] std::string read(StoredText text) const {
    return text.size == 0 ? std::string{} : fitted_text(run_.read(text), layout_.text_limit);
  }

  const Run& run_;
  const RunFacts& facts_;
  const std::filesystem::path& directory_;
  Output& output_;
  Layout layout_;
  std::map<std::pair<const Executable*, std::string_view>, std::string> files_;
  std::string class_name_;
  std::string_view opening_;  ///< Written before the next property, if there is one.
};

class JunitReport final : public Report {
 public:
  explicit JunitReport(std::filesystem::path directory) : directory_{std::move(directory)} {}
  void write(const Run& run, Output& output) override { Document{run, directory_, output}.write(); }

 private:
  std::filesystem::path directory_;
};

}  // namespace

std::unique_ptr<Report> make_report(std::filesystem::path directory) {
  return std::make_unique<JunitReport>(std::move(directory));
}

}  // namespace proctor::junit
