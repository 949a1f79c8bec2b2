#include "frameworks/gtest/report_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <proctor/reporting.hpp>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace proctor::gtest {
namespace {

const std::string* trait(const Test& test, std::string_view key) {
  const auto found = std::ranges::find(test.traits, key, &Property::key);
  return found == test.traits.end() ? nullptr : &found->value;
}

bool is_disabled(const Result& result) { return trait(result.test, "Disabled") != nullptr; }
bool is_suppressed(const Result& result) {
  return result.outcome == Outcome::skipped && is_disabled(result);
}

bool is_attribute_name(std::string_view key) {
  constexpr std::string_view allowed =
      "0123456789-._ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  return !key.empty() && key.find_first_not_of(allowed) == std::string_view::npos &&
         allowed.find(key.front()) >= allowed.find('_');
}

/// A suite, or the whole run.
struct Group {
  std::string_view name{};
  TimePoint start{};
  Duration duration{};
  std::uint64_t tests = 0;
  std::uint64_t failures = 0;
  std::uint64_t disabled = 0;
  std::uint64_t skipped = 0;
  std::uint64_t flaky = 0;
  std::vector<const Result*> results{};

  void count(const Result& result) {
    ++tests;
    if (is_failure(result.outcome)) ++failures;
    if (is_disabled(result)) ++disabled;
    if (result.is_flaky()) ++flaky;
    if (result.outcome == Outcome::skipped && !is_disabled(result)) ++skipped;
  }
};

std::vector<Group> group_by_suite(const std::deque<Result>& results) {
  std::vector<Group> suites;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const Result& result : results) {
    const auto [place, is_new] = places.try_emplace(result.test.suite, suites.size());
    if (is_new) suites.push_back({.name = result.test.suite, .start = result.start});
    Group& suite = suites[place->second];
    suite.count(result);
    suite.duration += result.duration;
    suite.results.push_back(&result);
  }
  return suites;
}

/// Each failure as GoogleTest words it. A failed result has at least one.
std::vector<std::string> failure_texts(const Result& result) {
  std::vector<std::string> texts;
  if (!is_failure(result.outcome)) return texts;
  const Evidence& evidence = result.evidence();
  for (const Failure& failure : evidence.failures) {
    texts.push_back(failure.file.empty()
                        ? "unknown file\n" + failure.message
                        : fmt::format("{}:{}\n{}", failure.file, failure.line, failure.message));
  }
  if (texts.empty()) texts.emplace_back("unknown file\nFailed");
  if (const std::string stack = unquoted_stack(evidence); !stack.empty())
    texts.back() += "\n" + stack;
  return texts;
}

/// The two formats hold the same fields, as attributes or as members.
class Writer {
 public:
  Writer(Output& output, bool is_json, const GroupProperties& properties, const Run* texts)
      : output_{output}, is_json_{is_json}, properties_{properties}, texts_{texts} {}

  void write_run(const Group& run, const std::vector<Group>& suites) {
    if (!is_json_) output_ << R"(<?xml version="1.0" encoding="UTF-8"?>)";
    open_group(run, /*is_suite=*/false);
    for (const Group& suite : suites) {
      open_group(suite, /*is_suite=*/true);
      for (const Result* result : suite.results) write_case(*result);
      close_with_children("testsuite");
    }
    close_with_children("testsuites");
    output_ << "\n";
  }

 private:
  void open_group(const Group& group, bool is_suite) {
    const std::string_view element = is_suite ? "testsuite" : "testsuites";
    open(element);
    field("name", group.name);
    field("tests", group.tests);
    field("failures", group.failures);
    field("disabled", group.disabled);
    if (is_suite && !is_json_) field("skipped", group.skipped);
    field("errors", 0);
    if (group.flaky > 0) field("flaky", group.flaky);
    write_times(group.start, group.duration);

    // Older versions of GoogleTest write these as attributes, and newer ones as elements.
    std::vector<Property> elements;
    if (const auto found = properties_.find(is_suite ? group.name : "");
        found != properties_.end()) {
      for (const Property& property : found->second) {
        if (!is_suite && property.key == "random_seed") {
          field(property.key, std::strtoull(property.value.c_str(), nullptr, 10));
          continue;
        }
        if (is_json_ || is_attribute_name(property.key)) field(property.key, property.value);
        if (!is_json_) elements.push_back(property);
      }
    }
    open_children(element);
    write_xml_properties(elements);
  }

  void write_xml_properties(const std::vector<Property>& properties) {
    if (properties.empty()) return;
    open("properties");
    open_children({});
    for (const Property& property : properties) {
      open("property");
      field("name", property.key);
      field("value", property.value);
      close_childless();
    }
    close_with_children("properties");
  }

  void write_case(const Result& result) {
    const Test& test = result.test;
    open("testcase");
    field("name", test.name);
    if (const auto* value = trait(test, "ValueParam")) field("value_param", *value);
    if (const auto* type = trait(test, "TypeParam")) field("type_param", *type);
    if (!test.file.empty()) {
      field("file", test.file);
      field("line", test.line);
    }
    write_status(result);
    write_times(result.start, result.duration);
    field("classname", test.suite);
    if (is_json_) {
      finish_json_case(result);
    } else {
      finish_xml_case(result);
    }
  }

  void write_status(const Result& result) {
    if (is_suppressed(result)) {
      field("status", is_json_ ? "NOTRUN" : "notrun");
      field("result", is_json_ ? "SUPPRESSED" : "suppressed");
      return;
    }
    field("status", is_json_ ? "RUN" : "run");
    if (result.outcome == Outcome::skipped) {
      field("result", is_json_ ? "SKIPPED" : "skipped");
    } else {
      field("result", is_json_ ? "COMPLETED" : "completed");
    }
  }

  void finish_json_case(const Result& result) {
    for (const Property& property : result.evidence().properties) {
      field(property.key, property.value);
    }
    if (result.was_retried()) {
      open_children(result.is_flaky() ? "flaky_failures" : "rerun_failures");
      for (const Result& attempt : result.evidence().earlier_attempts) write_json_attempt(attempt);
      ascend() << "]";
    }
    if (!is_failure(result.outcome)) return close_childless();
    open_children("failures");
    for (const std::string& text : failure_texts(result)) {
      open("failure");
      field("failure", text);
      field("type", "");
      close_childless();
    }
    close_with_children("testcase");
  }

  [[nodiscard]] std::vector<Property> parts_of(const Result& attempt) const {
    const Evidence& evidence = attempt.evidence();
    std::vector<Property> parts{{is_json_ ? "failure" : "stackTrace",
                                 fmt::format("{}", fmt::join(failure_texts(attempt), "\n\n"))},
                                {"system-out", texts_->read(evidence.standard_output)},
                                {"system-err", texts_->read(evidence.standard_error)}};
    std::erase_if(parts, [](const Property& part) { return part.value.empty(); });
    return parts;
  }

  void write_json_attempt(const Result& attempt) {
    open({});
    write_times(attempt.start, attempt.duration);
    for (const auto& [name, text] : parts_of(attempt)) field(name, text);
    close_childless();
  }

  /// GoogleTest has no form for it. This is Surefire's, which readers of JUnit's XML know.
  void write_xml_attempt(const Result& attempt, std::string_view element) {
    open(element);
    field("message", failure_texts(attempt).front());
    field("type", name_of(attempt.outcome));
    open_children({});
    for (const auto& [name, text] : parts_of(attempt)) {
      new_line() << "<" << name << ">" << XmlText{text} << "</" << name << ">";
    }
    close_with_children(element);
  }

  void finish_xml_case(const Result& result) {
    const Evidence& evidence = result.evidence();
    const bool is_skipped = result.outcome == Outcome::skipped && !is_suppressed(result);
    if (!is_failure(result.outcome) && !is_skipped && evidence.properties.empty() &&
        !result.was_retried()) {
      return close_childless();
    }
    open_children({});
    for (const std::string& text : failure_texts(result)) {
      new_line() << "<failure message=\"" << XmlAttribute{text} << R"(" type="">)" << XmlText{text}
                 << "</failure>";
    }
    if (is_skipped) {
      new_line() << "<skipped message=\"" << XmlAttribute{evidence.skip_reason} << "\">"
                 << XmlText{evidence.skip_reason} << "</skipped>";
    }
    for (const Result& attempt : evidence.earlier_attempts) {
      write_xml_attempt(attempt, result.is_flaky() ? "flakyFailure" : "rerunFailure");
    }
    write_xml_properties(evidence.properties);
    close_with_children("testcase");
  }

  void write_times(TimePoint start, Duration duration) {
    const auto milliseconds = [](Duration time) {
      return std::chrono::floor<std::chrono::milliseconds>(std::max(time, Duration{})).count();
    };
    const auto length = milliseconds(duration);
    field("time", fmt::format("{}.{:03}{}", length / 1000, length % 1000, is_json_ ? "s" : ""));
    if (start == TimePoint{}) return;
    const auto since_epoch = milliseconds(start.time_since_epoch());
    const std::string_view second = local_time(since_epoch / 1000);
    // GoogleTest's JSON says `Z` although the time is local.
    field("timestamp", is_json_ ? fmt::format("{}Z", second)
                                : fmt::format("{}.{:03}", second, since_epoch % 1000));
  }

  std::string_view local_time(std::time_t second) {
    if (std::exchange(formatted_second_, second) != second) {
      std::strftime(formatted_time_.data(), formatted_time_.size(), "%Y-%m-%dT%H:%M:%S",
                    std::localtime(&second));
    }
    return formatted_time_.data();
  }

  Output& new_line() {
    constexpr std::string_view line = "\n                ";
    return output_ << line.substr(0, 1 + 2 * depth_);
  }
  Output& next_item() {
    output_ << (std::exchange(is_first_, false) ? "" : ",");
    return new_line();
  }
  Output& key(std::string_view name) {
    return is_json_ ? next_item() << JsonString{name} << ": " : output_ << " " << name << "=";
  }
  void field(std::string_view name, std::string_view value) {
    if (is_json_) {
      key(name) << JsonString{value};
    } else {
      key(name) << "\"" << XmlAttribute{value} << "\"";
    }
  }
  void field(std::string_view name, std::uint64_t value) {
    const std::string_view quote = is_json_ ? "" : "\"";
    key(name) << quote << value << quote;
  }

  void open(std::string_view element) {
    if (is_json_) {
      (depth_ == 0 ? output_ : next_item()) << "{";
      descend();
    } else {
      new_line() << "<" << element;
    }
  }
  void open_children(std::string_view member) {
    (is_json_ ? key(member) : output_) << (is_json_ ? "[" : ">");
    descend();
  }
  void close_childless() { (is_json_ ? ascend() : output_) << (is_json_ ? "}" : " />"); }
  void close_with_children(std::string_view element) {
    if (is_json_) {
      ascend() << "]";
      close_childless();
    } else {
      ascend() << "</" << element << ">";
    }
  }
  void descend() {
    ++depth_;
    is_first_ = true;
  }
  Output& ascend() {
    --depth_;
    is_first_ = false;
    return new_line();
  }

  Output& output_;
  bool is_json_;
  const GroupProperties& properties_;
  const Run* texts_;
  std::size_t depth_ = 0;
  bool is_first_ = true;
  std::time_t formatted_second_ = -1;
  std::array<char, 32> formatted_time_{};
};

}  // namespace

void write_document(Output& output, std::string_view format, const std::deque<Result>& results,
                    const GroupProperties& properties, TimePoint start, Duration duration,
                    const Run* texts) {
  Group run{.name = "AllTests", .start = start, .duration = duration};
  for (const Result& result : results) run.count(result);
  Writer{output, format == "json", properties, texts}.write_run(run, group_by_suite(results));
}

}  // namespace proctor::gtest
