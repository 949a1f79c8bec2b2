#include "summary.hpp"

#include <proctor/reporting.hpp>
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

std::string_view outcome_name(Severity severity) {
  if (severity == Severity::error) return "Error";
  return severity == Severity::warning ? "Warning" : "Completed";
}

void write_notes(const RunFacts& facts, Identity& identity, Output& output) {
  std::vector<Note> notes = notes_for_report(facts);
  for (const std::string& warning : identity.deployment.warnings()) {
    notes.push_back({Severity::warning, warning, facts.finish});
  }
  if (notes.empty()) return;
  output << "    <RunInfos>\n";
  for (const Note& note : notes) {
    output << "      <RunInfo computerName=\"" << XmlAttribute{facts.machine} << "\" outcome=\""
           << outcome_name(note.severity) << "\" timestamp=\"" << Timestamp{note.time}
           << "\">\n        <Text>" << XmlText{fitted_text(note.text, longest_text)}
           << "</Text>\n      </RunInfo>\n";
  }
  output << "    </RunInfos>\n";
}

/// A file of the run, placed where readers look for it.
struct Attachment {
  std::string_view producer;
  std::string_view reference;
};

std::vector<Attachment> place_attachments(const RunFacts& facts, Deployment& deployment) {
  std::vector<Attachment> attachments;
  for (const Artifact& artifact : facts.artifacts) {
    const std::string& reference = deployment.place(artifact.path, {});
    const std::string_view producer = artifact.producer;
    if (!reference.empty())
      attachments.push_back({producer.empty() ? "proctor" : producer, reference});
  }
  return attachments;
}

void write_attachments(const RunFacts& facts, const std::vector<Attachment>& attachments,
                       Output& output) {
  if (attachments.empty()) return;
  output << "    <CollectorDataEntries>\n";
  for (const auto& [producer, reference] : attachments) {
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

void write_summary(const Run& run, Identity& identity, Output& output) {
  const RunFacts& facts = run.facts();
  output << "  <ResultSummary outcome=\"" << (has_failed(facts) ? "Failed" : "Completed")
         << "\">\n";
  write_counters(facts.counts, output);
  if (facts.output_outside_tests.size > 0) {
    output << "    <Output>\n      <StdOut>"
           << XmlText{fitted_text(run.read(facts.output_outside_tests), longest_text)}
           << "</StdOut>\n    </Output>\n";
  }
  const auto attachments = place_attachments(facts, identity.deployment);
  write_notes(facts, identity, output);
  write_attachments(facts, attachments, output);
  output << "  </ResultSummary>\n";
}

}  // namespace proctor::trx
