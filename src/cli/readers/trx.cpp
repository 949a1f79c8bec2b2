#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "cli/readers/evidence.hpp"
#include "cli/readers/formats.hpp"
#include "cli/readers/values.hpp"
#include "settings/spelling.hpp"

namespace proctor::cli {
namespace {

struct TrxOutcome {
  std::string_view name;
  Outcome outcome;
  bool is_unfinished = false;
};

// Visual Studio leaves the attribute out for its default, which is Error.
constexpr TrxOutcome trx_outcomes[] = {{"Passed", Outcome::passed},
                                       {"Failed", Outcome::failed},
                                       {"NotExecuted", Outcome::skipped},
                                       {"Inconclusive", Outcome::skipped},
                                       {"Completed", Outcome::passed},
                                       {"Warning", Outcome::passed},
                                       {"Error", Outcome::errored},
                                       {"", Outcome::errored},
                                       {"NotRunnable", Outcome::errored},
                                       {"Timeout", Outcome::timed_out},
                                       {"PassedButRunAborted", Outcome::passed, true},
                                       {"Aborted", Outcome::cancelled, true},
                                       {"Disconnected", Outcome::errored, true},
                                       {"InProgress", Outcome::errored, true},
                                       {"Pending", Outcome::errored, true}};

class TrxReader {
 public:
  TrxReader(Reading& reading, Element root)
      : reading_{reading}, facts_{reading.facts()}, root_{root} {}

  void read() {
    reading_.set_format(Format::trx);
    read_head();
    for (const Element definitions : root_.children("TestDefinitions")) {
      for (const Element definition : definitions.children()) {
        definitions_.emplace(attribute(definition, "id"), definition);
      }
    }
    for (const Element results : root_.children("Results")) read_results(results);
    read_summary(root_.child("ResultSummary"));
  }

 private:
  void read_head() {
    const Element settings = root_.child("TestSettings");
    facts_.id = attribute(root_, "id");
    facts_.start = measure(reading_, root_.child("Times"), "start", parse_timestamp);
    facts_.finish = measure(reading_, root_.child("Times"), "finish", parse_timestamp);
    files_ = std::filesystem::path{attribute(settings.child("Deployment"), "runDeploymentRoot")};
    files_ /= "In";
    std::map<int, Executable> executables;
    for (const Element property : settings.child("Properties").children("Property")) {
      const auto key = split(attribute(property, "name"), ".");
      const std::string_view value = attribute(property, "value");
      if (key.size() < 2 || key.front() != "proctor") continue;
      if (const auto position = parse_count(key[1])) {
        set_own_fact(executables[*position], key.back(), value);
      } else {
        reading_.set_own_fact(key[1], value, offset_of(property));
      }
    }
    for (const auto& [position, executable] : executables) {
      executables_.emplace(executable.path.string(), reading_.executable(executable));
    }
  }

  const TrxOutcome& outcome_of(Element element) const {
    const std::string_view name = trimmed(attribute(element, "outcome"));
    for (const TrxOutcome& known : trx_outcomes) {
      if (same_word(known.name, name)) return known;
    }
    reading_.fail(offset_of(element), fmt::format("{} is no TRX outcome", in_quotes(name)));
  }

  /// Other tools' inner results are the rows of a data-driven test. Returns whether any failed.
  bool read_results(Element list) {
    bool has_failure = false;
    for (const Element element : list.children()) {
      if (element.type() != pugi::node_element) continue;
      ++found_;
      Result result = read_result(element);
      const Element inner = element.child("InnerResults");
      if (reading_.is_own()) {
        for (const Element attempt : inner.children("UnitTestResult")) {
          result.edit_evidence().earlier_attempts.push_back(read_result(attempt));
        }
      } else if (!inner.first_child().first_attribute().empty()) {
        const bool row_failed = read_results(inner);
        has_failure |= row_failed;
        if (row_failed || !is_failure(result.outcome)) continue;
      }
      has_failure |= is_failure(result.outcome);
      facts_.results.push_back(std::move(result));
    }
    return has_failure;
  }

  Result read_result(Element element) {
    Result result;
    const TrxOutcome& outcome = outcome_of(element);
    result.outcome = outcome.outcome;
    result.start = measure(reading_, element, "startTime", parse_timestamp);
    result.duration = measure(reading_, element, "duration", parse_time_span);
    if (facts_.machine.empty()) facts_.machine = attribute(element, "computerName");
    read_definition(element, result);
    if (outcome.is_unfinished) {
      reading_.mark_incomplete(fmt::format("{} is marked {}.", result.test.uid, outcome.name));
    }
    if (!element.first_child()) return result;

    read_details(element.child("ExtensionResult").child("Details"), result);
    const Element output = element.child("Output");
    const Element error = output.child("ErrorInfo");
    add_message(result, text_of(error.child("Message")), text_of(error.child("StackTrace")));
    reading_.keep_output(result,
                         text_of(output.child("StdOut")) + text_of(output.child("DebugTrace")),
                         text_of(output.child("StdErr")));
    const auto folder = files_ / attribute(element, "relativeResultsDirectory");
    for (const Element file : element.child("ResultFiles").children("ResultFile")) {
      result.edit_evidence().attachments.push_back({.path = folder / attribute(file, "path")});
    }
    read_collectors(element, folder, result.edit_evidence().attachments);
    return result;
  }

  void read_definition(Element element, Result& result) {
    const auto found = definitions_.find(attribute(element, "testId"));
    const Element definition = found == definitions_.end() ? Element{} : found->second;
    const Element method = definition.child("TestMethod");
    const std::string_view type = attribute(method, "className");
    std::string_view name = attribute(element, "testName");
    if (name.empty()) name = attribute(definition, "name");
    if (reading_.is_own()) {
      // A test outside any suite is filed under its executable.
      const std::string_view own_name = attribute(definition, "name");
      reading_.name(result.test, own_name == name ? "" : type, own_name);
      result.test.uid = name;
    } else {
      // MSTest follows a class with its assembly and version.
      const bool names_assembly = type.find(", Version=") != std::string_view::npos;
      reading_.name(result.test, names_assembly ? type.substr(0, type.find(',')) : type, name);
    }
    const std::string path{attribute(method, "codeBase")};
    const Executable*& executable = executables_[path];
    if (executable == nullptr) executable = reading_.executable({.path = path});
    result.test.executable = executable;
    read_metadata(definition, result);
  }

  static void read_metadata(Element definition, Result& result) {
    if (const auto priority = attribute(definition, "priority"); !priority.empty()) {
      add_metadata(result, "Priority", priority);
    }
    for (const Element owner : definition.child("Owners").children("Owner")) {
      add_metadata(result, "Owner", attribute(owner, "name"));
    }
    if (const Element description = definition.child("Description")) {
      add_metadata(result, "Description", text_of(description));
    }
    for (const Element item : definition.child("TestCategory").children("TestCategoryItem")) {
      add_metadata(result, "TestCategory", attribute(item, "TestCategory"));
    }
    for (const Element property : definition.child("Properties").children("Property")) {
      add_metadata(result, text_of(property.child("Key")), text_of(property.child("Value")));
    }
  }

  void read_details(Element details, Result& result) {
    if (!details) return;
    Test& test = result.test;
    refine_failure(result, attribute(details, "outcome"));
    test.is_phase = details.attribute("phase").as_bool();
    test.file = reading_.intern(attribute(details, "file"));
    test.line = details.attribute("line").as_int();
    if (details.attribute("uid")) {
      test.uid = attribute(details, "uid");
      test.suite = reading_.intern(attribute(details, "suite"));
      test.name = attribute(details, "name");
    }
    Evidence& evidence = result.edit_evidence();
    evidence.excused = details.attribute("excused").as_bool() && is_failure(result.outcome);
    for (const Element label : details.children("Label")) evidence.labels.push_back(text_of(label));
    for (const Element report : details.children("SanitizerReport")) {
      evidence.sanitizer_reports.push_back({.message = text_of(report)});
    }
  }

  static void read_collectors(Element parent, const std::filesystem::path& folder,
                              std::vector<Artifact>& files) {
    for (const Element collector : parent.child("CollectorDataEntries").children("Collector")) {
      for (const Element link : collector.child("UriAttachments").children("UriAttachment")) {
        files.push_back({.path = folder / attribute(link.child("A"), "href"),
                         .producer = std::string{attribute(collector, "collectorDisplayName")}});
      }
    }
  }

  void read_note(Element info) {
    constexpr std::string_view exit_code = "Exit code indicates failure: '";
    constexpr std::string_view incomplete = "The run is incomplete. ";
    std::string text = text_of(info.child("Text"));
    if (text.starts_with(exit_code)) {
      const std::string code = text.substr(exit_code.size());
      return reading_.set_exit_code(parse_count(code.substr(0, code.find('\''))).value_or(1));
    }
    if (text.starts_with(incomplete)) {
      return reading_.mark_incomplete(text.substr(incomplete.size()));
    }
    // The writers derive these from the merged run.
    if (text.starts_with("The run ended with exit code") || text.starts_with("Flaky tests, "))
      return;
    if ((text.starts_with("Test host process") && text.find("crashed") != std::string::npos) ||
        text.starts_with("The active test run was aborted") || text.starts_with("Aborting test")) {
      return reading_.mark_incomplete(std::move(text));
    }
    reading_.add_own_note(lower_case(attribute(info, "outcome")), std::move(text));
    facts_.notes.back().time = measure(reading_, info, "timestamp", parse_timestamp);
  }

  void read_summary(Element summary) {
    if (!summary) return reading_.mark_incomplete("The report has no ResultSummary.");
    for (const Element info : summary.child("RunInfos").children("RunInfo")) read_note(info);
    facts_.output_outside_tests = reading_.keep(text_of(summary.child("Output").child("StdOut")));
    read_collectors(summary, files_, facts_.artifacts);
    for (const Element file : summary.child("ResultFiles").children("ResultFile")) {
      facts_.artifacts.push_back({.path = files_ / attribute(file, "path")});
    }
    const Element counters = summary.child("Counters");
    reading_.check_total(counters.attribute("total").as_uint(), found_);
    const TrxOutcome& outcome = outcome_of(summary);
    const std::string verdict = fmt::format("The run is marked {}.", outcome.name);
    if (outcome.is_unfinished || outcome.outcome == Outcome::timed_out) {
      reading_.mark_incomplete(verdict);
    }
    const auto is_excused = [](const Result& result) { return result.evidence().excused; };
    if (std::ranges::any_of(facts_.results, is_excused)) return;
    if (is_failure(outcome.outcome)) reading_.mark_failed(verdict);
    for (const char* const counter : {"failed", "error", "timeout", "aborted"}) {
      if (counters.attribute(counter).as_uint() == 0) continue;
      reading_.mark_failed("The report counts failures that none of its tests shows.");
    }
  }

  Reading& reading_;
  RunFacts& facts_;
  Element root_;
  std::filesystem::path files_;
  std::unordered_map<std::string_view, Element> definitions_;
  std::map<std::string, const Executable*> executables_;  ///< By path.
  std::size_t found_ = 0;
};

}  // namespace

void read_trx(Reading& reading, Element root) { TrxReader{reading, root}.read(); }

}  // namespace proctor::cli
