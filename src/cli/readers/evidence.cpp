#include "cli/readers/evidence.hpp"

#include <algorithm>
#include <optional>
#include <proctor/reporting.hpp>

#include "cli/readers/values.hpp"
#include "settings/spelling.hpp"

namespace proctor::cli {
namespace {

constexpr auto nowhere = std::string_view::npos;

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

/// `FILE:LINE` or `FILE:line LINE`.
std::optional<Failure> parse_place(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == nowhere || text.find_first_of("./\\") > colon) return std::nullopt;
  std::string_view number = text.substr(colon + 1);
  if (number.starts_with("line ")) number.remove_prefix(5);
  const auto line = parse_count(number);
  if (!line || number.starts_with(' ')) return std::nullopt;
  return Failure{.file = std::string{text.substr(0, colon)}, .line = *line};
}

/// Nothing unless every line is a frame.
std::vector<Frame> parse_stack(std::string_view trace) {
  std::vector<Frame> stack;
  for (std::string_view line : split(trace, "\n")) {
    line = trimmed(line);
    if (line.empty()) continue;
    if (!line.starts_with("at ") && !line.starts_with('[')) return {};
    if (line.starts_with("at ")) line.remove_prefix(3);
    const std::size_t in = line.rfind(" in ");
    // Distinct addresses keep frames without a line from being taken for a recursion.
    Frame& frame =
        stack.emplace_back(Frame{.address = stack.size(), .function = std::string{line}});
    if (auto place = in == nowhere ? std::nullopt : parse_place(line.substr(in + 4))) {
      frame.function.resize(in);
      frame.file = std::move(place->file);
      frame.line = place->line;
    }
  }
  return stack;
}

/// A timeout's message quotes the stack of every thread, and the first is the test's.
std::string_view trace_of_timeout(std::string_view message) {
  const std::size_t heading = message.find(".\n\nProcess ", message.find(" timed out after "));
  const std::size_t start = heading == nowhere ? nowhere : message.find(":\n", heading);
  if (start == nowhere) return {};
  message.remove_prefix(start + 1);
  return message.substr(0, message.find("\n\n"));
}

/// Proctor makes up such a stack for readers that take a failure's place from it.
bool only_repeats_places(const std::vector<Frame>& stack, const Result& result) {
  const auto& failures = result.evidence().failures;
  const auto placed = std::ranges::find_if(failures, [](auto& each) { return !each.file.empty(); });
  return placed != failures.end() &&
         (stack.front().function == result.test.uid + "()" ||
          stack.front().function == placed->file + ":" + std::to_string(placed->line));
}

}  // namespace

std::vector<Failure> parse_failures(std::string_view text) {
  std::vector<Failure> failures;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find("\n\n", start), text.size());
    const std::string_view paragraph = text.substr(start, end - start);
    // A message that ends with a line break leaves a third one before the next place.
    const std::size_t blank = paragraph.starts_with('\n') && !failures.empty() ? 1 : 0;
    const std::string_view heading = first_line(paragraph.substr(blank));
    auto place = blank + heading.size() < paragraph.size() ? parse_place(heading) : std::nullopt;
    if (place) {
      if (blank > 0) failures.back().message += '\n';
      place->message = paragraph.substr(blank + heading.size() + 1);
      failures.push_back(std::move(*place));
    } else if (failures.empty()) {
      failures.push_back({.message = std::string{paragraph}});
    } else {
      failures.back().message.append("\n\n").append(paragraph);
    }
    start = end + 2;
  }
  return failures;
}

void add_message(Result& result, std::string_view message, std::string_view trace) {
  if (message.empty() && trace.empty()) return;
  Evidence& evidence = result.edit_evidence();
  std::string labels;
  for (const std::string& label : evidence.labels) labels.insert(0, "[" + label + "] ");
  if (message.starts_with(labels)) message.remove_prefix(labels.size());
  if (!is_failure(result.outcome)) {
    if (result.outcome == Outcome::skipped) evidence.skip_reason = message;
    return;
  }
  std::ranges::move(parse_failures(message), std::back_inserter(evidence.failures));
  std::vector<Frame> stack = parse_stack(trace);
  if (!stack.empty() && evidence.stack.empty()) {
    if (!only_repeats_places(stack, result)) evidence.stack = std::move(stack);
  } else if (message.empty()) {
    evidence.failures.push_back({.message = std::string{trace}});
  } else if (!trimmed(trace).empty()) {
    evidence.failures.back().message.append("\n").append(trace);
  }
}

std::string take_trace(std::string& text) {
  if (const std::string_view quoted = trace_of_timeout(text); !quoted.empty())
    return std::string{quoted};
  std::size_t start = text.size();
  for (std::size_t end = text.find_last_not_of(" \t\r\n"); end != nowhere && end > 0;) {
    const std::size_t newline = text.rfind('\n', end);
    if (newline == nowhere || newline == 0) break;
    const std::string_view line = std::string_view{text}.substr(newline + 1, end - newline);
    const bool is_frame = trimmed(line).starts_with("at ");
    if (line.empty() || !is_space(line.front())) break;
    if (!is_frame && !trimmed(line).starts_with('[')) break;
    if (is_frame) start = newline;
    end = newline - 1;
  }
  std::string trace = text.substr(start);
  text.resize(start);
  return trace;
}

std::vector<Artifact> take_attachment_markers(std::string& output) {
  constexpr std::string_view opening = "[[ATTACHMENT|";
  std::vector<Artifact> attachments;
  if (output.find(opening) == nowhere) return attachments;
  std::string kept;
  for (std::string_view rest = output; !rest.empty();) {
    const std::string_view line = rest.substr(0, first_line(rest).size() + 1);
    rest.remove_prefix(line.size());
    const std::size_t start = line.find(opening);
    const std::size_t end = line.rfind("]]");
    if (start == nowhere || end == nowhere || end < start) {
      kept += line;
      continue;
    }
    attachments.push_back(
        {.path = line.substr(start + opening.size(), end - start - opening.size())});
    const std::string around = std::string{line.substr(0, start)}.append(line.substr(end + 2));
    if (!trimmed(around).empty()) kept += around;
  }
  output = std::move(kept);
  return attachments;
}

void add_metadata(Result& result, std::string_view key, std::string_view value) {
  const bool is_trait =
      key == "TestCategory" || key == "ValueParam" || key == "TypeParam" || key == "Disabled";
  (is_trait ? result.test.traits : result.edit_evidence().properties)
      .push_back({std::string{key}, std::string{value}});
}

void refine_failure(Result& result, std::string_view name) {
  if (!is_failure(result.outcome)) return;
  if (name == "timedOut") result.outcome = Outcome::timed_out;
  for (const Outcome outcome : {Outcome::errored, Outcome::cancelled, Outcome::timed_out}) {
    if (name == name_of(outcome)) result.outcome = outcome;
  }
}

}  // namespace proctor::cli
