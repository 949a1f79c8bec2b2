#include "cli/readers/junit_case.hpp"

#include <fmt/format.h>

#include "cli/readers/evidence.hpp"
#include "cli/readers/values.hpp"
#include "settings/spelling.hpp"

namespace proctor::cli {
namespace {

bool is_attempt(std::string_view name) {
  return name == "flakyFailure" || name == "flakyError" || name == "rerunFailure" ||
         name == "rerunError";
}

/// CTest writes `skipped` also for a test that it could not start, and counts that as failed.
bool could_not_start(std::string_view status, std::string_view reason) {
  return status == "notrun" &&
         (reason == "Unable to find executable" || reason == "Required Files Missing" ||
          reason == "Fixture dependency failed" || reason == "Missing Configuration" ||
          reason.starts_with("Failed to "));
}

/// Catch2 reports a fatal signal, and runs no more tests.
bool tells_of_fatal_signal(std::string_view text) {
  const std::size_t name = text.find("\nSIG");
  return trimmed(text).starts_with("FAILED:") && name != std::string_view::npos &&
         text.substr(name, 12).find(" - ") != std::string_view::npos;
}

class CaseReader {
 public:
  CaseReader(Reading& reading, Element element, Result& result)
      : reading_{reading}, element_{element}, result_{result} {}

  void read(std::string_view suite) {
    read_names(suite);
    result_.duration = measure(reading_, element_, "time", parse_seconds);
    result_.start = measure(reading_, element_, "timestamp", parse_timestamp);
    if (element_.first_child()) {
      read_attempts();
      for (const Element list : element_.children("properties")) {
        for (const Element property : list.children("property")) read_property(property);
      }
      read_verdict();
      read_output(element_, result_);
    }
    read_status();
    if (result_.has_evidence()) {
      result_.edit_evidence().excused &= is_failure(result_.outcome);
      for (Result& attempt : result_.edit_evidence().earlier_attempts) attempt.test = result_.test;
    }
  }

 private:
  void read_names(std::string_view suite) {
    const std::string_view name = attribute(element_, "name");
    const std::string_view type = attribute(element_, "classname");
    if (!name.empty() && type == name) {
      // As CTest writes them, often for GoogleTest's `Suite.Test`.
      const std::size_t dot = name.find('.');
      const bool has_suite = dot != std::string_view::npos && dot + 1 < name.size();
      reading_.name(result_.test, has_suite ? name.substr(0, dot) : "", name);
      if (reading_.is_own()) reading_.name(result_.test, type, name);
    } else {
      reading_.name(result_.test, type.empty() ? suite : type, name.empty() ? "(unnamed)" : name);
    }
    result_.test.file = reading_.intern(attribute(element_, "file"));
    result_.test.line = element_.attribute("line").as_int();
    if (const auto value = element_.attribute("value_param")) {
      add_metadata(result_, "ValueParam", value.value());
    }
    if (const auto value = element_.attribute("type_param")) {
      add_metadata(result_, "TypeParam", value.value());
    }
  }

  void read_attempts() {
    for (const Element child : element_.children()) {
      const std::string_view name = child.name();
      if (!is_attempt(name)) continue;
      Result attempt;
      attempt.outcome = name.ends_with("Error") ? Outcome::errored : Outcome::failed;
      read_junit_failure(reading_, child, attempt);
      read_output(child, attempt);
      result_.edit_evidence().earlier_attempts.push_back(std::move(attempt));
    }
  }

  void read_property(Element property) {
    const std::string_view key = attribute(property, "name");
    const std::string value =
        property.attribute("value") ? std::string{attribute(property, "value")} : text_of(property);
    if (constexpr std::string_view escaped = "proctor.property."; key.starts_with(escaped)) {
      result_.edit_evidence().properties.push_back(
          {std::string{key.substr(escaped.size())}, value});
    } else if (key.starts_with("proctor.")) {
      read_own_property(key.substr(8), value, result_);
    } else if (key.starts_with("trait.")) {
      result_.test.traits.push_back({std::string{key.substr(6)}, value});
    } else if (reading_.is_own() || (key != "testpath" && key != "uid")) {
      result_.edit_evidence().properties.push_back({std::string{key}, value});
    }
  }

  void read_own_property(std::string_view key, const std::string& value, Result& result) {
    Evidence& evidence = result.edit_evidence();
    if (key == "uid") result.test.uid = value;
    if (key == "suite") result.test.suite = reading_.intern(value);
    if (key == "name") result.test.name = value;
    if (key == "phase") result.test.is_phase = true;
    if (key == "excused") evidence.excused = true;
    if (key == "label") evidence.labels.push_back(value);
    if (key == "attachment") evidence.attachments.push_back({.path = value});
    if (key == "sanitizer-report") evidence.sanitizer_reports.push_back({.message = value});
    if (key == "time") result.duration = parse_seconds(value).value_or(Duration{});
    if (const auto parts = split(key, "."); parts.size() == 3 && parts[0] == "attempt") {
      const std::size_t number = parse_count(parts[1]).value_or(0);
      if (number == 0 || number > evidence.earlier_attempts.size()) return;
      read_own_property(parts[2], value, evidence.earlier_attempts[number - 1]);
    }
  }

  void read_verdict() {
    const Element skipped = element_.child("skipped");
    const std::string_view reason = attribute(skipped, "message");
    const bool may_fail = reason == "TEST_CASE tagged with !mayfail";
    for (const Element child : element_.children()) {
      const std::string_view name = child.name();
      if (may_fail || (name != "failure" && name != "error" && name != "internalError")) continue;
      if (result_.outcome != Outcome::errored) {
        result_.outcome = name == "failure" ? Outcome::failed : Outcome::errored;
      }
      read_junit_failure(reading_, child, result_);
    }
    if (is_failure(result_.outcome) || !skipped) return;
    const bool is_error = could_not_start(attribute(element_, "status"), reason);
    result_.outcome = is_error ? Outcome::errored : Outcome::skipped;
    const std::string body = text_of(skipped);
    add_message(result_, trimmed(body).empty() ? reason : body, {});
  }

  /// Some tools give the outcome in an attribute alone.
  void read_status() {
    if (result_.outcome != Outcome::passed) return;
    for (const char* const name : {"result", "status"}) {
      const std::string word = lower_case(trimmed(attribute(element_, name)));
      if (word.starts_with("fail") || word.starts_with("error") || word.starts_with("time") ||
          word.starts_with("crash") || word.starts_with("abort") || word == "interrupted" ||
          word == "cancelled") {
        result_.outcome = Outcome::failed;
        return add_message(result_, fmt::format("The test is marked {}.", word), {});
      }
      if (word == "notrun" || word == "disabled" || word == "suppressed" || word == "skipped" ||
          word == "ignored" || word == "pending" || word == "untested") {
        result_.outcome = Outcome::skipped;
      }
    }
  }

  void read_output(Element parent, Result& result) {
    std::string streams[2];
    for (const Element part : parent.children("system-out")) streams[0] += text_of(part);
    for (const Element part : parent.children("system-err")) streams[1] += text_of(part);
    for (std::string& stream : streams) {
      // Proctor's own reports also list them in properties, from the report's folder.
      for (Artifact& file : take_attachment_markers(stream)) {
        if (!reading_.is_own()) result.edit_evidence().attachments.push_back(std::move(file));
      }
    }
    reading_.keep_output(result, streams[0], streams[1]);
  }

  Reading& reading_;
  Element element_;
  Result& result_;
};

}  // namespace

Result read_junit_case(Reading& reading, Element element, std::string_view suite) {
  Result result;
  CaseReader{reading, element, result}.read(suite);
  return result;
}

void read_junit_failure(Reading& reading, Element element, Result& result) {
  const Element nested = element.child("stackTrace");
  std::string text = text_of(nested ? nested : element);
  if (std::string_view{element.name()} == "error" && tells_of_fatal_signal(text)) {
    reading.mark_incomplete(fmt::format("A signal ended the process in {}.", result.test.uid));
  }
  const std::string trace = take_trace(text);
  if (reading.is_own()) {
    refine_failure(result, attribute(element, "type"));
  } else {
    const std::string_view message = attribute(element, "message");
    text = std::string{trimmed(text)};
    if (text.find(trimmed(message)) == std::string::npos) {
      text.insert(0, std::string{message} + (text.empty() ? "" : "\n"));
    }
  }
  add_message(result, text.empty() && trace.empty() ? "Failed" : text, trace);
}

}  // namespace proctor::cli
