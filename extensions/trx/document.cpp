#include "document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <proctor/ci.hpp>
#include <proctor/reporting.hpp>
#include <proctor/version.hpp>
#include <utility>

#include "summary.hpp"

namespace proctor::trx {
namespace {

using namespace std::literals;

constexpr std::string_view default_list = "8C84FA94-04C1-424b-9868-57A2D4851A1D";

void write_padded(Output& output, std::int64_t number, std::size_t digits) {
  const fmt::format_int text{100'000'000 + number};
  output << std::string_view{text.data() + text.size() - digits, digits};
}

/// As .NET spells a `TimeSpan`.
void write_duration(Output& output, Duration duration) {
  const std::int64_t seconds = duration / 1s;
  if (seconds >= 86'400) output << seconds / 86'400 << "."sv;
  write_padded(output, seconds / 3600 % 24, 2);
  write_padded(output << ":"sv, seconds / 60 % 60, 2);
  write_padded(output << ":"sv, seconds % 60, 2);
  write_padded(output << "."sv, duration % 1s / 100ns, 7);
}

void write_element(Output& output, std::string_view indent, std::string_view name,
                   std::string text) {
  if (text.empty()) return;
  text = fitted_text(std::move(text), longest_text);
  output << indent << "<"sv << name << ">"sv << XmlText{text} << "</"sv << name << ">\n"sv;
}

std::string_view outcome_name(Outcome outcome) {
  // Azure takes any other word for a test that was not executed.
  if (is_failure(outcome)) return "Failed";
  return outcome == Outcome::passed ? "Passed" : "NotExecuted";
}

/// In .NET's form, from which readers take the place to link to.
std::string stack_trace_of(const Result& result) {
  std::vector<Frame> frames = result.evidence().stack;
  for (const Failure& failure : result.evidence().failures) {
    if (!failure.file.empty() && result.evidence().stack.empty()) {
      frames.push_back(
          {.function = result.test.uid + "()", .file = failure.file, .line = failure.line});
    }
  }
  return describe(frames, "   ", "line ");
}

bool is_priority(const Property& property) {
  std::uint8_t value = 0;
  const char* const end = property.value.data() + property.value.size();
  const auto parsed = std::from_chars(property.value.data(), end, value);
  return property.key == "Priority" && parsed.ec == std::errc{} && parsed.ptr == end;
}

/// A test's traits and properties, sorted into the places that the format has for them.
struct Metadata {
  const Property* priority = nullptr;
  const Property* owner = nullptr;
  const Property* description = nullptr;
  std::vector<const Property*> categories;
  std::vector<const Property*> others;

  void add(const std::vector<Property>& properties) {
    for (const Property& property : properties) {
      if (is_priority(property) && priority == nullptr) {
        priority = &property;
      } else if (property.key == "Owner" && owner == nullptr) {
        owner = &property;
      } else if (property.key == "Description" && description == nullptr) {
        description = &property;
      } else if (property.key == "TestCategory") {
        categories.push_back(&property);
      } else {
        others.push_back(&property);
      }
    }
  }
};

class Document {
 public:
  Document(const Run& run, Identity& identity, Output& output)
      : run_{run},
        facts_{run.facts()},
        identity_{identity},
        output_{output},
        machine_{rendered(XmlAttribute{facts_.machine})} {}

  void write() {
    write_head();
    write_section("Results", &Document::write_result);
    write_section("TestDefinitions", &Document::write_definition);
    write_section("TestEntries", &Document::write_entry);
    output_ << "  <TestLists>\n"
               "    <TestList name=\"Results Not in a List\" id=\""sv
            << default_list
            << "\" />\n"
               "    <TestList name=\"All Loaded Results\""
               " id=\"19431567-8539-422a-85d7-44ee4e166bda\" />\n"
               "  </TestLists>\n"sv;
    write_summary(run_, identity_, output_);
    output_ << "</TestRun>\n"sv;
  }

 private:
  struct Row {
    const Result& result;
    std::size_t index;
    GuidText test_id;
    GuidText execution_id;
  };

  void write_head() {
    const Timestamp start{facts_.start};
    output_ << "\xef\xbb\xbf<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<TestRun id=\""sv
            << GuidText{identity_.run_id} << "\" name=\""sv << XmlAttribute{identity_.run_name}
            << "\" xmlns=\"http://microsoft.com/schemas/VisualStudio/TeamTest/2010\">\n"sv
            << "  <Times creation=\""sv << start << "\" queuing=\""sv << start << "\" start=\""sv
            << start << "\" finish=\""sv << Timestamp{facts_.finish} << "\" />\n"sv
            << "  <TestSettings name=\""sv
            << XmlAttribute{facts_.configuration.empty() ? "default"sv : facts_.configuration}
            << "\" id=\""sv << GuidText{identity_.family} << "\">\n"sv
            << "    <Deployment runDeploymentRoot=\""sv << XmlAttribute{identity_.deployment_root}
            << "\" />\n    <Properties>\n"sv;
    write_settings("proctor.", properties_of(facts_));
    std::size_t position = 0;
    for (const Executable& executable : facts_.executables) {
      write_settings(fmt::format("proctor.{}.", position++), properties_of(executable));
    }
    output_ << "    </Properties>\n  </TestSettings>\n"sv;
  }

  void write_settings(std::string_view prefix, const std::vector<Property>& properties) {
    for (const auto& [key, value] : properties) {
      output_ << "      <Property name=\""sv << prefix << key << "\" value=\""sv
              << XmlAttribute{value} << "\" />\n"sv;
    }
  }

  void write_section(std::string_view name, void (Document::*write_row)(const Row&)) {
    if (facts_.results.empty()) return;
    output_ << "  <"sv << name << ">\n"sv;
    std::size_t index = 0;
    for (const Result& result : facts_.results) {
      const std::size_t attempt =
          result.has_evidence() ? result.evidence().earlier_attempts.size() : 0;
      (this->*write_row)(
          {result, index, GuidText{tests_.ids[index]}, identity_.execution_id(index, attempt)});
      ++index;
    }
    output_ << "  </"sv << name << ">\n"sv;
  }

  void write_result(const Row& row) { write_attempt(row, {}); }

  /// `parent` is the execution of the last attempt, if this is an earlier one.
  void write_attempt(const Row& row, std::string_view parent) {
    const Result& result = row.result;
    const bool is_plain = has_plain_azure_name(result.test);
    output_ << "    <UnitTestResult executionId=\""sv << row.execution_id;
    if (!parent.empty()) output_ << "\" parentExecutionId=\""sv << parent;
    output_ << "\" testId=\""sv << row.test_id << "\" testName=\""sv
            << XmlAttribute{is_plain ? std::string_view{result.test.uid}
                                     : fitted_name(result.test.uid, longest_azure_name)}
            << "\" computerName=\""sv << machine_ << "\" duration=\""sv;
    write_duration(output_, result.duration);
    output_ << "\" startTime=\""sv << Timestamp{result.start} << "\" endTime=\""sv
            << Timestamp{result.start + result.duration}
            << "\" testType=\"13CDC9D9-DDB5-4fa4-A97D-D965CCFC6D4B\" outcome=\""sv
            << outcome_name(result.outcome) << "\" testListId=\""sv << default_list
            << "\" relativeResultsDirectory=\""sv << row.execution_id;
    if (!result.has_evidence() && is_plain && !is_failure(result.outcome)) {
      output_ << "\" />\n"sv;
      return;
    }
    output_ << "\">\n"sv;
    write_evidence(result);
    write_files(row);
    write_earlier_attempts(row);
    write_details(result, is_plain);
    output_ << "    </UnitTestResult>\n"sv;
  }

  void write_files(const Row& row) {
    bool has_any = false;
    for (const Artifact& file : row.result.evidence().attachments) {
      const std::string& reference = identity_.deployment.place(file.path, row.execution_id);
      if (reference.empty()) continue;
      if (!std::exchange(has_any, true)) output_ << "      <ResultFiles>\n"sv;
      output_ << "        <ResultFile path=\""sv << XmlAttribute{reference} << "\" />\n"sv;
    }
    if (has_any) output_ << "      </ResultFiles>\n"sv;
  }

  void write_earlier_attempts(const Row& row) {
    if (!row.result.was_retried()) return;
    output_ << "      <InnerResults>\n"sv;
    std::size_t number = 0;
    for (const Result& attempt : row.result.evidence().earlier_attempts) {
      write_attempt({attempt, row.index, row.test_id, identity_.execution_id(row.index, number++)},
                    row.execution_id);
    }
    output_ << "      </InnerResults>\n"sv;
  }

  /// What the format cannot say, in the place that its schema leaves for other namespaces.
  void write_details(const Result& result, bool is_plain) {
    const Test& test = result.test;
    const Evidence& evidence = result.evidence();
    if (is_plain && !is_failure(result.outcome) && !result.was_retried() &&
        evidence.labels.empty() && evidence.sanitizer_reports.empty()) {
      return;
    }
    output_ << "      <ExtensionResult>\n        <Details xmlns=\"urn:proctor\" outcome=\""sv
            << name_of(result.outcome);
    if (test.is_phase) output_ << "\" phase=\"true"sv;
    if (result.is_flaky()) output_ << "\" flaky=\"true"sv;
    if (evidence.excused) output_ << "\" excused=\"true"sv;
    if (!test.file.empty()) {
      output_ << "\" file=\""sv << XmlAttribute{test.file} << "\" line=\""sv << test.line;
    }
    if (!is_plain) {
      output_ << "\" uid=\""sv << XmlAttribute{test.uid} << "\" suite=\""sv
              << XmlAttribute{test.suite} << "\" name=\""sv << XmlAttribute{test.name};
    }
    output_ << "\">\n"sv;
    for (const std::string& label : evidence.labels)
      write_element(output_, "          ", "Label", label);
    for (const Failure& report : evidence.sanitizer_reports) {
      write_element(output_, "          ", "SanitizerReport", describe({report}));
    }
    output_ << "        </Details>\n      </ExtensionResult>\n"sv;
  }

  void write_evidence(const Result& result) {
    const Evidence& evidence = result.evidence();
    const std::string message = message_of(result);
    if (message.empty() && evidence.standard_output.size + evidence.standard_error.size == 0)
      return;
    output_ << "      <Output>\n"sv;
    write_element(output_, "        ", "StdOut", run_.read(evidence.standard_output));
    write_element(output_, "        ", "StdErr", run_.read(evidence.standard_error));
    if (!message.empty()) {
      output_ << "        <ErrorInfo>\n"sv;
      write_element(output_, "          ", "Message", message);
      write_element(output_, "          ", "StackTrace", stack_trace_of(result));
      output_ << "        </ErrorInfo>\n"sv;
    }
    output_ << "      </Output>\n"sv;
  }

  void use_executable(const Executable& executable) {
    if (&executable == executable_) return;
    executable_ = &executable;
    std::string path = executable.path.string();
    method_start_ = fmt::format(
        "      <TestMethod codeBase=\"{}\" adapterTypeName=\"executor://{}/{}\" className=\"",
        rendered(XmlAttribute{path}), rendered(XmlAttribute{executable.framework}),
        PROCTOR_VERSION);
    for (char& letter : path) {
      if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    storage_ = rendered(XmlAttribute{path});
  }

  void write_definition(const Row& row) {
    if (tests_.repeated[row.index]) return;
    const Test& test = row.result.test;
    use_executable(*test.executable);
    Metadata metadata;
    metadata.add(test.traits);
    if (row.result.has_evidence()) metadata.add(row.result.evidence().properties);

    // Azure's history key is className, a dot and this name, which together give the uid.
    const bool is_plain = has_plain_azure_name(test);
    const AzureName fitted = is_plain ? AzureName{} : azure_name(test);
    const XmlAttribute name{is_plain ? test.name : fitted.method};
    output_ << "    <UnitTest name=\""sv << name << "\" storage=\""sv << storage_ << "\" id=\""sv
            << row.test_id;
    if (metadata.priority != nullptr) output_ << "\" priority=\""sv << metadata.priority->value;
    output_ << "\">\n"sv;
    write_categories(metadata);
    output_ << "      <Execution id=\""sv << row.execution_id << "\" />\n"sv;
    write_metadata(metadata);
    output_ << method_start_ << XmlAttribute{is_plain ? class_of(test) : fitted.type}
            << "\" name=\""sv << name << "\" />\n    </UnitTest>\n"sv;
  }

  void write_categories(const Metadata& metadata) {
    if (metadata.categories.empty()) return;
    output_ << "      <TestCategory>\n"sv;
    for (const Property* category : metadata.categories) {
      output_ << "        <TestCategoryItem TestCategory=\""sv
              << XmlAttribute{fitted_text(category->value, longest_text)} << "\" />\n"sv;
    }
    output_ << "      </TestCategory>\n"sv;
  }

  void write_metadata(const Metadata& metadata) {
    if (metadata.owner != nullptr) {
      output_ << "      <Owners>\n        <Owner name=\""sv << XmlAttribute{metadata.owner->value}
              << "\" />\n      </Owners>\n"sv;
    }
    if (metadata.description != nullptr) {
      write_element(output_, "      ", "Description", metadata.description->value);
    }
    if (metadata.others.empty()) return;
    output_ << "      <Properties>\n"sv;
    for (const Property* property : metadata.others) {
      output_ << "        <Property><Key>"sv << XmlText{property->key} << "</Key><Value>"sv
              << XmlText{fitted_text(property->value, longest_text)} << "</Value></Property>\n"sv;
    }
    output_ << "      </Properties>\n"sv;
  }

  void write_entry(const Row& row) {
    output_ << "    <TestEntry testId=\""sv << row.test_id << "\" executionId=\""sv
            << row.execution_id << "\" testListId=\""sv << default_list << "\" />\n"sv;
  }

  const Run& run_;
  const RunFacts& facts_;
  Identity& identity_;
  Output& output_;
  std::string machine_;
  TestIds tests_ = identify_tests(facts_, identity_.test_ids);
  const Executable* executable_ = nullptr;
  std::string storage_;
  std::string method_start_;
};

}  // namespace

void write_document(const Run& run, Identity& identity, Output& output) {
  Document{run, identity, output}.write();
}

}  // namespace proctor::trx
