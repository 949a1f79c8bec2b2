#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>

#include "cli/readers/evidence.hpp"
#include "cli/readers/formats.hpp"
#include "cli/readers/values.hpp"
#include "settings/spelling.hpp"

namespace proctor::cli {
namespace {

using Json = nlohmann::json;

/// Null if there is none.
const Json& member(const Json& object, const char* key) {
  static const Json null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

std::string_view string_in(const Json& value) {
  return value.is_string() ? std::string_view{value.get_ref<const std::string&>()} : "";
}
std::string_view string_at(const Json& object, const char* key) {
  return string_in(member(object, key));
}

/// Zero if there is none.
double number_at(const Json& object, const char* key) {
  const Json& value = member(object, key);
  if (value.is_string()) return std::strtod(value.get_ref<const std::string&>().c_str(), nullptr);
  return value.is_number() ? value.get<double>() : 0;
}

int count_at(const Json& object, const char* key) {
  const double number = number_at(object, key);
  return number >= 0 ? static_cast<int>(std::min(number, 2e9)) : 0;
}

/// A string, or an array of them.
std::string joined(const Json& value, std::string_view separator) {
  std::string text;
  for (const Json& part : value) text.append(string_in(part)).append(separator);
  return text;
}

void read_attachments(const Json& owner, std::vector<Artifact>& files) {
  for (const Json& attachment : member(owner, "attachments")) {
    const Json& extra = member(attachment, "extra");
    const std::string_view relative = string_at(extra, "relativePath");
    files.push_back({.path = relative.empty() ? string_at(attachment, "path") : relative,
                     .description = std::string{string_at(extra, "description")},
                     .producer = std::string{string_at(extra, "producer")}});
  }
}

/// Lets the parser's callback know how far it has come.
class Cursor final : public std::streambuf {
 public:
  explicit Cursor(std::string_view text) {
    char* const start = const_cast<char*>(text.data());
    setg(start, start, start + text.size());
  }
  [[nodiscard]] std::size_t offset() const { return gptr() - eback(); }
};

/// Each test leaves the tree as soon as it is parsed: as JSON it takes ten times the memory.
class CtrfReader {
 public:
  explicit CtrfReader(Reading& reading)
      : reading_{reading}, facts_{reading.facts()}, cursor_{reading.source().text()} {}

  void read() {
    reading_.set_format(Format::ctrf);
    const Json root = parse();
    const Json& results = member(root, "results");
    if (!member(results, "tests").is_array()) {
      if (root.contains("reportFormat")) reading_.fail(0, "results.tests is not an array");
      throw NotAReport{reading_.source().at(0, "this JSON is no CTRF report")};
    }
    facts_.id = string_at(root, "reportId");
    read_run(results);
    assign_executables(results);
  }

 private:
  Json parse() {
    std::istream stream{&cursor_};
    try {
      return Json::parse(stream, [this](int depth, Json::parse_event_t event, Json& value) {
        return keeps(depth, event, value);
      });
    } catch (const Json::exception& error) {
      // After nlohmann's own identifier and position, and before the text that it quotes.
      std::string_view cause = error.what();
      cause.remove_prefix(std::min(cause.find(": "), cause.size() - 2) + 2);
      reading_.fail(std::max<std::size_t>(cursor_.offset(), 1) - 1,
                    fmt::format("invalid JSON: {}", cause.substr(0, cause.find("; last read"))));
    }
  }

  bool keeps(int depth, Json::parse_event_t event, const Json& parsed) {
    using Step = Json::parse_event_t;
    constexpr int deepest = 200;
    if (depth > deepest) {
      reading_.fail(cursor_.offset() - 1, fmt::format("values nest more than {} deep", deepest));
    }
    if (event == Step::key && depth == 1) in_results_ = parsed == "results";
    if (event == Step::key && depth <= 2)
      in_tests_ = in_results_ && depth == 2 && parsed == "tests";
    if (!in_tests_ || depth != 3 || event == Step::key) return true;
    if (event == Step::object_start) {
      offset_ = cursor_.offset() - 1;
      return true;
    }
    if (event != Step::object_end) reading_.fail(cursor_.offset() - 1, "a test must be an object");
    read_test(parsed);
    return false;
  }

  Outcome outcome_of(const Json& test) const {
    const std::string status = lower_case(trimmed(string_at(test, "status")));
    if (status == "passed") return Outcome::passed;
    if (status == "skipped" || status == "pending") return Outcome::skipped;
    if (status == "failed" || status == "other") return Outcome::failed;
    reading_.fail(offset_, fmt::format("{} is no CTRF status", in_quotes(status)));
  }

  Result read_attempt(const Json& object) {
    Result result;
    const Json& extra = member(object, "extra");
    result.outcome = outcome_of(object);
    refine_failure(result, string_at(object, "rawStatus"));
    refine_failure(result, string_at(extra, "rawStatus"));
    result.start = from_epoch(number_at(object, "start")).value_or(TimePoint{});
    result.duration = from_seconds(number_at(object, "duration") / 1000).value_or(Duration{});
    if (member(extra, "excused") == true && is_failure(result.outcome)) {
      result.edit_evidence().excused = true;
    }
    for (const Json& label : member(extra, "labels")) {
      result.edit_evidence().labels.emplace_back(string_in(label));
    }
    for (const Json& report : member(extra, "sanitizerReports")) {
      result.edit_evidence().sanitizer_reports.push_back({std::string{string_in(report)}});
    }
    add_message(result, string_at(object, "message"), string_at(object, "trace"));
    reading_.keep_output(result, joined(member(object, "stdout"), "\n"),
                         joined(member(object, "stderr"), "\n"));
    if (object.contains("attachments"))
      read_attachments(object, result.edit_evidence().attachments);
    return result;
  }

  void read_test(const Json& object) {
    Result result = read_attempt(object);
    Test& test = result.test;
    const Json& extra = member(object, "extra");
    const std::string_view name = string_at(object, "name");
    if (name.empty()) reading_.fail(offset_, "a test needs a name");
    std::string suite = joined(member(object, "suite"), ".");
    if (!suite.empty()) suite.pop_back();
    reading_.name(test, suite, name);
    if (object.contains("testId") && extra.contains("method")) {
      test.uid = name;
      test.name = string_at(extra, "method");
    }
    test.file = reading_.intern(string_at(object, "filePath"));
    test.line = count_at(object, "line");
    test.is_phase = member(extra, "phase") == true;
    for (const auto& label : member(object, "labels").items()) {
      for (const Json& value : label.value()) {
        add_metadata(result, label.key(), value.is_string() ? string_in(value) : value.dump());
      }
    }
    if (!member(object, "labels").contains("TestCategory")) {
      for (const Json& tag : member(object, "tags")) {
        add_metadata(result, "TestCategory", string_in(tag));
      }
    }
    for (const Json& earlier : member(object, "retryAttempts")) {
      Result attempt = read_attempt(earlier);
      attempt.test = test;
      // Some tools list the last attempt here too.
      if (!is_failure(attempt.outcome)) continue;
      result.edit_evidence().earlier_attempts.push_back(std::move(attempt));
    }
    positions_.push_back(count_at(extra, "executable"));
    facts_.results.push_back(std::move(result));
  }

  void read_run(const Json& results) {
    const Json& summary = member(results, "summary");
    const Json& environment = member(results, "environment");
    const Json& surroundings = member(environment, "extra");
    const Json& own = member(member(results, "extra"), "proctor");
    facts_.start = from_epoch(number_at(summary, "start")).value_or(TimePoint{});
    facts_.finish = from_epoch(number_at(summary, "stop")).value_or(TimePoint{});
    facts_.machine = string_at(surroundings, "machine");
    facts_.user = string_at(surroundings, "user");
    facts_.shard = parse_shard(string_at(environment, "shardId"));
    for (const auto& fact : own.items()) {
      reading_.set_own_fact(fact.key(), string_in(fact.value()), 0);
    }
    for (const Json& note : member(own, "notes")) {
      reading_.add_own_note(string_at(note, "severity"), std::string{string_at(note, "text")});
    }
    facts_.output_outside_tests = reading_.keep(joined(member(own, "stdout"), "\n"));
    read_attachments(member(results, "extra"), facts_.artifacts);
    if (!reading_.is_own()) reading_.set_exit_code(count_at(surroundings, "exitCode"));
    reading_.check_total(count_at(summary, "tests"), facts_.results.size());
    const auto has_failed = [](const Result& result) { return is_failure(result.outcome); };
    if (count_at(summary, "failed") > 0 && std::ranges::none_of(facts_.results, has_failed)) {
      reading_.mark_failed("The report counts failures that none of its tests shows.");
    }
  }

  void assign_executables(const Json& results) {
    std::vector<const Executable*> executables;
    for (const Json& facts : member(member(member(results, "extra"), "proctor"), "executables")) {
      Executable executable;
      for (const auto& fact : facts.items()) {
        set_own_fact(executable, fact.key(), string_in(fact.value()));
      }
      executables.push_back(reading_.executable(std::move(executable)));
    }
    if (executables.empty()) {
      const Json& environment = member(results, "environment");
      executables.push_back(reading_.executable(
          {.path = string_at(member(environment, "extra"), "testApplication"),
           .name = std::string{string_at(environment, "appName")},
           .framework = std::string{string_at(member(results, "tool"), "name")}}));
    }
    auto position = positions_.begin();
    for (Result& result : facts_.results) {
      set_executable(result, executables[std::min(*position++, executables.size() - 1)]);
    }
  }

  Reading& reading_;
  RunFacts& facts_;
  Cursor cursor_;
  bool in_results_ = false;
  bool in_tests_ = false;
  std::size_t offset_ = 0;              ///< Of the test that is being parsed.
  std::vector<std::size_t> positions_;  ///< Of each result's executable.
};

/// Also true of a report that was cut before either key was whole.
bool may_be_ctrf(std::string_view text) {
  const auto has = [&](std::string_view key) { return text.find(key) != std::string_view::npos; };
  const bool is_cut_early = text.size() < 200 && !has("}");
  return has("\"reportFormat\"") || is_cut_early ||
         (has("\"results\"") && (has("\"tests\"") || has("\"tool\"")));
}

}  // namespace

void read_ctrf(Reading& reading) {
  if (!may_be_ctrf(reading.source().text())) {
    throw NotAReport{reading.source().at(0, "this JSON is no CTRF report")};
  }
  CtrfReader{reading}.read();
}

}  // namespace proctor::cli
