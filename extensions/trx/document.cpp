#include "document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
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
                   std::string_view text) {
  if (text.empty()) return;
  output << indent << "<"sv << name << ">"sv << XmlText{text} << "</"sv << name << ">\n"sv;
}

std::string_view outcome_name(Outcome outcome) {
  // Azure takes any other word for a test that was not executed.
  if (is_failure(outcome)) return "Failed";
  return outcome == Outcome::passed ? "Passed" : "NotExecuted";
}

std::string message_of(const Result& result) {
  const Evidence& evidence = result.evidence();
  std::string message =
      is_failure(result.outcome) ? describe(evidence.failures) : evidence.skip_reason;
  for (const std::string& label : evidence.labels) message.insert(0, "[" + label + "] ");
  return message;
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
  std::vector<const Property*> others;

  void add(const std::vector<Property>& properties) {
    for (const Property& property : properties) {
      if (is_priority(property) && priority == nullptr) {
        priority = &property;
      } else if (property.key == "Owner" && owner == nullptr) {
        owner = &property;
      } else if (property.key == "Description" && description == nullptr) {
        description = &property;
      } else {
        others.push_back(&property);
      }
    }
  }
};

/// For each id, whether it has come before.
std::vector<bool> find_repeats(const std::vector<Guid>& ids) {
  // A node for each id, as in the standard sets, would double the time to write a large report.
  std::vector<std::uint64_t> slots(std::bit_ceil(ids.size() * 2 + 1));
  std::vector<bool> repeats(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    const std::uint64_t key = (ids[index].high ^ ids[index].low) | 1U;
    std::size_t slot = (key >> 1U) & (slots.size() - 1);
    while (slots[slot] != 0 && slots[slot] != key) slot = (slot + 1) & (slots.size() - 1);
    repeats[index] = std::exchange(slots[slot], key) == key;
  }
  return repeats;
}

class Document {
 public:
  Document(const Run& run, const Identity& identity, Output& output)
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
    Guid test_id;
    GuidText execution_id;
    bool is_repeat;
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
            << "\" />\n  </TestSettings>\n"sv;
  }

  void write_section(std::string_view name, void (Document::*write_row)(const Row&)) {
    if (facts_.results.empty()) return;
    output_ << "  <"sv << name << ">\n"sv;
    std::size_t index = 0;
    for (const Result& result : facts_.results) {
      const bool is_final = index < identity_.test_ids.size();
      (this->*write_row)({result,
                          is_final ? identity_.test_ids[index] : Guid::of_test(result.test.uid),
                          GuidText{identity_.family.sibling(index)}, is_final && repeats_[index]});
      ++index;
    }
    output_ << "  </"sv << name << ">\n"sv;
  }

  void write_result(const Row& row) {
    const Result& result = row.result;
    output_ << "    <UnitTestResult executionId=\""sv << row.execution_id << "\" testId=\""sv
            << GuidText{row.test_id} << "\" testName=\""sv << XmlAttribute{result.test.uid}
            << "\" computerName=\""sv << machine_ << "\" duration=\""sv;
    write_duration(output_, result.duration);
    output_ << "\" startTime=\""sv << Timestamp{result.start} << "\" endTime=\""sv
            << Timestamp{result.start + result.duration}
            << "\" testType=\"13CDC9D9-DDB5-4fa4-A97D-D965CCFC6D4B\" outcome=\""sv
            << outcome_name(result.outcome) << "\" testListId=\""sv << default_list
            << "\" relativeResultsDirectory=\""sv << row.execution_id;
    if (!result.has_evidence()) {
      output_ << "\" />\n"sv;
      return;
    }
    output_ << "\">\n"sv;
    write_evidence(result);
    output_ << "    </UnitTestResult>\n"sv;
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
    if (row.is_repeat) return;
    const Test& test = row.result.test;
    use_executable(*test.executable);
    Metadata metadata;
    metadata.add(test.traits);
    if (row.result.has_evidence()) metadata.add(row.result.evidence().properties);

    // Azure's history key is className, a dot and this name, which together give the uid.
    output_ << "    <UnitTest name=\""sv << XmlAttribute{test.name} << "\" storage=\""sv << storage_
            << "\" id=\""sv << GuidText{row.test_id};
    if (metadata.priority != nullptr) output_ << "\" priority=\""sv << metadata.priority->value;
    output_ << "\">\n      <Execution id=\""sv << row.execution_id << "\" />\n"sv;
    write_metadata(metadata);
    output_ << method_start_ << XmlAttribute{test.suite} << "\" name=\""sv
            << XmlAttribute{test.name} << "\" />\n    </UnitTest>\n"sv;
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
              << XmlText{property->value} << "</Value></Property>\n"sv;
    }
    output_ << "      </Properties>\n"sv;
  }

  void write_entry(const Row& row) {
    output_ << "    <TestEntry testId=\""sv << GuidText{row.test_id} << "\" executionId=\""sv
            << row.execution_id << "\" testListId=\""sv << default_list << "\" />\n"sv;
  }

  const Run& run_;
  const RunFacts& facts_;
  const Identity& identity_;
  Output& output_;
  std::string machine_;
  std::vector<bool> repeats_ = find_repeats(identity_.test_ids);
  const Executable* executable_ = nullptr;
  std::string storage_;
  std::string method_start_;
};

}  // namespace

void write_document(const Run& run, const Identity& identity, Output& output) {
  Document{run, identity, output}.write();
}

}  // namespace proctor::trx
