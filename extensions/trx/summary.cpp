#include "summary.hpp"

#include <proctor/version.hpp>

namespace proctor::trx {
namespace {

void write_counters(const Counts& counts, Output& output) {
  output << "    <Counters total=\"" << counts.total() << "\" executed=\""
         << counts.passed + counts.failed << "\" passed=\"" << counts.passed << "\" failed=\""
         << counts.failed
         << R"(" error="0" timeout="0" aborted="0" inconclusive="0" passedButRunAborted="0")"
         << R"( notRunnable="0" notExecuted=")" << counts.skipped
         << R"(" disconnected="0" warning="0" completed="0" inProgress="0" pending="0" />)"
         << "\n";
}

std::vector<Note> notes_of(const RunFacts& facts) {
  std::vector<Note> notes;
  if (!facts.incomplete.empty()) {
    const std::size_t not_run = facts.counts.not_run();
    std::string text = "The run is incomplete. " + facts.incomplete;
    if (not_run > 0) text += " Tests not run: " + std::to_string(not_run) + ".";
    notes.push_back({Severity::error, std::move(text), facts.finish});
  }
  notes.insert(notes.end(), facts.notes.begin(), facts.notes.end());
  if (facts.verdict && facts.verdict->exit_status != 0) {
    notes.push_back(
        {Severity::error,
         "The run ended with exit code " + std::to_string(facts.verdict->exit_status) + ".",
         facts.finish});
  }
  return notes;
}

std::string_view outcome_name(Severity severity) {
  if (severity == Severity::error) return "Error";
  return severity == Severity::warning ? "Warning" : "Completed";
}

void write_notes(const RunFacts& facts, Output& output) {
  const std::vector<Note> notes = notes_of(facts);
  if (notes.empty()) return;
  output << "    <RunInfos>\n";
  for (const Note& note : notes) {
    output << "      <RunInfo computerName=\"" << XmlAttribute{facts.machine} << "\" outcome=\""
           << outcome_name(note.severity) << "\" timestamp=\"" << Timestamp{note.time}
           << "\">\n        <Text>" << XmlText{note.text} << "</Text>\n      </RunInfo>\n";
  }
  output << "    </RunInfos>\n";
}

void write_attachments(const RunFacts& facts, const Identity& identity, Output& output) {
  if (identity.attachments.empty()) return;
  output << "    <CollectorDataEntries>\n";
  for (const auto& [producer, reference] : identity.attachments) {
    output << "      <Collector agentName=\"" << XmlAttribute{facts.machine}
           << "\" uri=\"datacollector://" << XmlAttribute{producer}
           << "/" PROCTOR_VERSION "\" collectorDisplayName=\"" << XmlAttribute{producer} << "\">\n"
           << "        <UriAttachments>\n          <UriAttachment>\n            <A href=\""
           << XmlAttribute{reference}
           << "\" />\n          </UriAttachment>\n        </UriAttachments>\n      </Collector>\n";
  }
  output << "    </CollectorDataEntries>\n";
}

}  // namespace

void write_summary(const Run& run, const Identity& identity, Output& output) {
  const RunFacts& facts = run.facts();
  const bool has_failed =
      facts.counts.failed > 0 || !facts.verdict || facts.verdict->exit_status != 0;
  output << "  <ResultSummary outcome=\"" << (has_failed ? "Failed" : "Completed") << "\">\n";
  write_counters(facts.counts, output);
  if (facts.output_outside_tests.size > 0) {
    output << "    <Output>\n      <StdOut>" << XmlText{run.read(facts.output_outside_tests)}
           << "</StdOut>\n    </Output>\n";
  }
  write_notes(facts, output);
  write_attachments(facts, identity, output);
  output << "  </ResultSummary>\n";
}

}  // namespace proctor::trx
