#include <fmt/format.h>

#include <proctor/reporting.hpp>

#include "cli/readers/evidence.hpp"
#include "cli/readers/formats.hpp"
#include "cli/readers/junit_case.hpp"
#include "cli/readers/values.hpp"
#include "text/excerpt.hpp"

namespace proctor::cli {
namespace {

constexpr std::size_t longest_suite = 4096;  // Every suite inside it repeats its name.

class JunitReader {
 public:
  explicit JunitReader(Reading& reading) : reading_{reading}, facts_{reading.facts()} {}

  void read(Element root) {
    const std::string_view name = attribute(root, "name");
    const bool is_list = std::string_view{root.name()} == "testsuites";
    const bool is_googletest = is_list && name == "AllTests";
    if (is_googletest && !root.attribute("failures")) {
      throw NotAReport{
          reading_.source().at(offset_of(root), "this lists tests, and holds no results")};
    }
    reading_.set_format(is_googletest ? Format::googletest : Format::junit);
    facts_.start = measure(reading_, root, "timestamp", parse_timestamp);
    read_group(root, {.program = {.name = std::string{is_list && !is_googletest ? name : ""}}});
    facts_.output_outside_tests = reading_.keep(output_.take());
  }

 private:
  /// What a suite passes on to all that it holds.
  struct Scope {
    std::string suite{};
    Executable program{};
    TimePoint start{};
  };

  /// Returns whether a test in it failed.
  bool read_group(Element group, Scope scope) {
    enter(group, scope);
    const Executable* executable = nullptr;
    bool has_failure = false;
    for (const Element child : group.children()) {
      const std::string_view name = child.name();
      if (name == "testcase" || name == "failure" || name == "error") {
        if (executable == nullptr) executable = reading_.executable(scope.program);
        has_failure |= add_case(child, *executable, scope);
      } else if (name == "system-out" || name == "system-err") {
        read_output(child);
      } else if (name != "properties" && child.type() == pugi::node_element) {
        has_failure |= read_group(child, scope);
      }
    }
    // An empty shard must still say which program it is of.
    if (!scope.program.path.empty()) std::ignore = reading_.executable(scope.program);
    if (!has_failure &&
        (group.attribute("failures").as_int() > 0 || group.attribute("errors").as_int() > 0)) {
      reading_.mark_failed(fmt::format("'{}' counts failures that none of its tests shows.",
                                       attribute(group, "name")));
    }
    return has_failure;
  }

  void enter(Element group, Scope& scope) {
    const std::string_view name = attribute(group, "name");
    if (std::string_view{group.name()} == "testsuite" && !name.empty()) {
      scope.suite.append(scope.suite.empty() ? "" : ".").append(start_of(name, longest_suite));
    }
    const std::string_view machine = attribute(group, "hostname");
    if (machine == "tbd") {
      scope.program.name = name;  // Catch2, whose one suite is the program.
    } else if (facts_.machine.empty()) {
      facts_.machine = machine;
    }
    if (const auto start = measure(reading_, group, "timestamp", parse_timestamp);
        start != TimePoint{}) {
      scope.start = start;
    }
    for (const Element property : group.child("properties").children("property")) {
      read_property(property, scope.program);
    }
  }

  void read_property(Element property, Executable& program) {
    std::string_view key = attribute(property, "name");
    const std::string_view value = attribute(property, "value");
    if (key == "exit-code") reading_.set_exit_code(property.attribute("value").as_int());
    if (key == "test-framework") program.framework = value;
    if (!key.starts_with("proctor.")) return;
    key.remove_prefix(8);
    if (key.starts_with("note.")) reading_.add_own_note(key.substr(5), std::string{value});
    if (key == "attachment") facts_.artifacts.push_back({.path = value});
    set_own_fact(program, key, value);
    reading_.set_own_fact(key, value, offset_of(property));
  }

  bool add_case(Element element, const Executable& executable, Scope& scope) {
    Result result;
    if (std::string_view{element.name()} == "testcase") {
      result = read_junit_case(reading_, element, scope.suite);
    } else {
      reading_.name(result.test, scope.suite, "Outside tests");
      result.test.is_phase = true;
      result.outcome = Outcome::errored;
      read_junit_failure(reading_, element, result);
    }
    if (result.start == TimePoint{} && scope.start != TimePoint{}) {
      result.start = scope.start;
      if (scope.start < *from_epoch(7e12)) scope.start += result.duration;
    }
    set_executable(result, &executable);
    return is_failure(facts_.results.emplace_back(std::move(result)).outcome);
  }

  void read_output(Element element) {
    // Proctor repeats its notes there, for other readers.
    if (reading_.is_own() && std::string_view{element.name()} == "system-err") return;
    std::string text = text_of(element);
    for (Artifact& file : take_attachment_markers(text)) {
      if (!reading_.is_own()) facts_.artifacts.push_back(std::move(file));
    }
    output_.append(text);
  }

  Reading& reading_;
  RunFacts& facts_;
  Excerpt output_{output_limit};
};

}  // namespace

void read_junit(Reading& reading, Element root) { JunitReader{reading}.read(root); }

}  // namespace proctor::cli
