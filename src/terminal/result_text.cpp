#include "terminal/result_text.hpp"

#include <algorithm>
#include <string>

#include "terminal/labelled.hpp"

namespace proctor {
namespace {

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool has_sanitizer_report(std::string_view text) {
  return contains(text, " runtime error: ") || contains(text, "Sanitizer: ");
}

Painted outcome_word(Outcome outcome) {
  if (outcome == Outcome::passed) return {Colour::green, "passed"};
  if (outcome == Outcome::skipped) return {Colour::yellow, "skipped"};
  if (outcome == Outcome::timed_out) return {Colour::red, "failed (timed out)"};
  return {Colour::red, outcome == Outcome::cancelled ? "failed (canceled)" : "failed"};
}

void write_location(Page& page, const Test& test, std::string_view file, int line) {
  std::string location = openable_path(file, test.executable);
  if (line > 0) location.append(":").append(std::to_string(line));
  page << Painted{Colour::cyan, location} << "\n";
}

void write_failures(Page& page, const Result& result, std::string_view shown_output) {
  const Evidence& evidence = result.evidence();
  bool is_located = false;
  for (const Failure& failure : evidence.failures) {
    if (failure.file.empty()) {
      std::string_view message = failure.message;
      if (message.ends_with(shown_output)) message.remove_suffix(shown_output.size());
      page << Lines{message, 2};
    } else {
      write_location(page << "  ", result.test, failure.file, failure.line);
      page << Lines{failure.message, 4};
      is_located = true;
    }
  }
  page << Lines{unquoted_stack(evidence), 4};
  is_located |= std::ranges::any_of(evidence.stack, [](const Frame& at) { return at.line > 0; });
  if (!is_located && !result.test.file.empty()) {
    write_location(page << "  Defined at ", result.test, result.test.file, result.test.line);
  }
  for (const Artifact& attachment : evidence.attachments) {
    page << "  Attached " << Painted{Colour::cyan, attachment.path.native()} << "\n";
  }
}

/// A phase has nothing but its output to explain some failures, so its message may quote it.
bool is_quoted_by_phase(const Result& result, std::string_view output) {
  if (!result.test.is_phase) return false;
  output = output.substr(0, output.find_last_not_of('\n') + 1);
  output.remove_prefix(std::min(output.size(), output.find_first_not_of('\n')));
  return std::ranges::any_of(result.evidence().failures, [&](const Failure& failure) {
    return contains(failure.message, output);
  });
}

void write_stream(Page& page, const Result& result, std::string_view title, std::string_view text) {
  if (text.empty() || is_quoted_by_phase(result, text)) return;
  page << "  " << Painted{Colour::faint, title} << "\n" << Lines{text, 4};
}

bool applies(ShowOutput show, Outcome outcome) {
  return show == ShowOutput::all || (show == ShowOutput::failed && is_failure(outcome));
}

std::string read(const Run& run, StoredText text) {
  return text.size == 0 ? std::string{} : run.read(text);
}

}  // namespace

void write_outcome(Page& page, const Result& result, std::string_view shown_output) {
  page << outcome_word(result.outcome) << " " << Inline{result.test.uid} << " (" << result.duration
       << ")";
  if (result.was_retried()) {
    const std::string attempt = std::to_string(result.evidence().earlier_attempts.size() + 1);
    page << " "
         << Painted{Colour::yellow,
                    (result.is_flaky() ? "[flaky, attempt " : "[attempt ") + attempt + "]"};
  }
  write_labels(page, result);
  page << "\n";
  if (is_failure(result.outcome)) write_failures(page, result, shown_output);
  page << Lines{result.evidence().skip_reason, 2};
}

void write_result(Page& page, const Result& result, const Run& run, const Detail& detail) {
  const bool is_shown =
      result.outcome != Outcome::passed || detail.shows_passed || result.is_flaky();
  if (!is_shown && !result.has_evidence()) return;
  const Evidence& evidence = result.evidence();
  const std::string errors = read(run, evidence.standard_error);
  const bool has_report = has_sanitizer_report(errors);
  if (!is_shown && !has_report) return;

  write_outcome(page, result);
  if (applies(detail.standard_output, result.outcome)) {
    write_stream(page, result, "Standard output", read(run, evidence.standard_output));
  }
  if (has_report || applies(detail.standard_error, result.outcome)) {
    write_stream(page, result, "Error output", errors);
  }
}

void write_output_outside_tests(Page& page, const Run& run, bool always) {
  const std::string text = read(run, run.facts().output_outside_tests);
  if (text.empty() || (!always && !has_sanitizer_report(text))) return;
  page << "Output outside tests\n" << Lines{text, 2};
}

}  // namespace proctor
