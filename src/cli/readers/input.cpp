#include "cli/readers/input.hpp"

#include <algorithm>

#include "cli/readers/formats.hpp"
#include "settings/spelling.hpp"

namespace proctor::cli {
namespace {

void read_xml(Reading& reading) {
  pugi::xml_document document;
  const Element root = parse_xml_report(reading.source(), document);
  if (std::string_view{root.name()} == "TestRun") {
    read_trx(reading, root);
  } else {
    read_junit(reading, root);
  }
}

void read_any(Reading& reading) {
  const Source& source = reading.source();
  const std::string_view text = source.text();
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  // A process that dies leaves such a file, so it is never passed over.
  if (start == std::string_view::npos || text[start] == '\0') {
    throw InputError{source.at(0, "the file is empty; did its run end early?")};
  }
  if (text[start] == '{') return read_ctrf(reading);
  if (text[start] == '<') return read_xml(reading);
  // A report that was printed may come after other output.
  const auto has = [&](std::string_view mark) { return text.find(mark) != std::string_view::npos; };
  if (has("<testsuite") || has("<TestRun")) return read_xml(reading);
  if (has("\"reportFormat\"")) return read_ctrf(reading);
  throw NotAReport{source.at(start, "this is no TRX, JUnit, CTRF or GoogleTest XML report")};
}

/// GoogleTest's JSON and Catch2's own XML often lie beside the reports that can be read.
bool is_failed_run_in_other_format(std::string_view text) {
  const auto has = [&](std::string_view mark) { return text.find(mark) != std::string_view::npos; };
  return (has(R"("testsuites")") && has(R"("failure":)")) ||
         (has("<Catch") && has(R"(<OverallResult success="false")"));
}

}  // namespace

bool Input::is_merged() const {
  return is_own && std::ranges::any_of(facts.notes, [](const Note& note) {
           return note.text.starts_with(merge_note);
         });
}

void for_each_attachment_list(RunFacts& facts,
                              const std::function<void(std::vector<Artifact>&)>& visit) {
  visit(facts.artifacts);
  for (Result& result : facts.results) {
    if (!result.has_evidence()) continue;
    for (Result& attempt : result.edit_evidence().earlier_attempts) {
      visit(attempt.edit_evidence().attachments);
    }
    visit(result.edit_evidence().attachments);
  }
}

Input read_input(const std::filesystem::path& path, RunState& store) {
  const Source source{path};
  Reading reading{source, store};
  try {
    read_any(reading);
  } catch (const NotAReport& error) {
    const std::string name = lower_case(path.filename().string());
    if (name.ends_with(".trx") || name.ends_with(".ctrf.json")) throw InputError{error.what()};
    if (is_failed_run_in_other_format(source.text())) throw UnreadFailure{error.what()};
    throw;
  }
  return reading.finish();
}

void set_executable(Result& result, const Executable* executable) {
  result.test.executable = executable;
  if (!result.was_retried()) return;
  for (Result& attempt : result.edit_evidence().earlier_attempts) {
    attempt.test.executable = executable;
    if (attempt.start == TimePoint{}) attempt.start = result.start;
  }
}

Result failed_phase(const Executable& executable, std::string_view name, std::string message,
                    TimePoint time, RunState& store) {
  Result result;
  result.test = {.executable = &executable,
                 .uid = executable.name + "." + std::string{name},
                 .suite = store.intern(executable.name),
                 .name = std::string{name},
                 .is_phase = true,
                 .is_outside_suites = true};
  result.outcome = Outcome::errored;
  result.start = time;
  result.edit_evidence().failures.push_back({.message = std::move(message)});
  return result;
}

}  // namespace proctor::cli
