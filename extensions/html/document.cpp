#include "document.hpp"

#include <fmt/format.h>

#include <proctor/reporting.hpp>
#include <proctor/version.hpp>

#include "details.hpp"
#include "json.hpp"
#include "page_files.hpp"
#include "table.hpp"

namespace proctor::html {
namespace {

struct Headline {
  std::string_view style;
  std::string_view words;
};

Headline headline_of(const RunFacts& facts) {
  if (!facts.incomplete.empty() || !facts.verdict) return {"incomplete", "Incomplete"};
  if (has_failed(facts)) return {"failed", "Failed"};
  return facts.counts.passed > 0 ? Headline{"passed", "Passed"}
                                 : Headline{"skipped", "No test ran"};
}

std::string subject_of(const RunFacts& facts) {
  if (facts.executables.size() == 1) return facts.executables.front().name;
  return fmt::format("{} executables", facts.executables.size());
}

void write_counts(const Counts& counts, Output& output) {
  const auto write = [&](std::size_t count, std::string_view style, std::string_view words) {
    if (count == 0) return;
    output << fmt::format(R"(<li class="{}"><b>{}</b> {}</li>)", style, fmt::group_digits(count),
                          words);
  };
  output << R"(<ul id="counts">)";
  write(counts.failed, "failed", "failed");
  write(counts.excused, "flaky", "of them excused");
  write(counts.not_run(), "unrun", "not run");
  write(counts.passed, "passed", "passed");
  write(counts.flaky, "flaky", "of them flaky");
  write(counts.skipped, "skipped", "skipped");
  write(counts.sanitizer_reports, "flaky", "with sanitizer reports");
  output << "</ul>\n";
}

// Markup, because some CI servers show a page without running its script.
void write_verdict(const RunFacts& facts, Output& output) {
  const Headline headline = headline_of(facts);
  const std::string subject = subject_of(facts);
  output << "<title>" << headline.words << ": " << XmlText{subject} << "</title>\n<style>\n"
         << page_style << "</style>\n</head>\n<body>\n<header class=\"" << headline.style
         << "\"><div class=\"column\">\n<p id=\"subject\">" << XmlText{subject} << "</p>\n<h1>"
         << headline.words << "</h1>\n";
  write_counts(facts.counts, output);
  if (!facts.incomplete.empty()) {
    output << "<p id=\"reason\">" << XmlText{abridge(facts.incomplete, 4096)} << "</p>\n";
  }
  output << "</div></header>\n";
}

}  // namespace

void Document::on(const Event& event, Run& run) {
  if (std::holds_alternative<RunStarted>(event)) run.require(Need::past);
}

void Document::write(const Run& run, Output& output) {
  output << page_head;
  write_verdict(run.facts(), output);
  output << page_body << R"(<script id="data" type="application/json">)";
  write_data(run, output);
  output << "</script>\n<script type=\"module\">\n"
         << page_script << "</script>\n</body>\n</html>\n";
}

void Document::write_data(const Run& run, Output& output) {
  const RunFacts& facts = run.facts();
  Object data{output};
  data.text("version", PROCTOR_VERSION)
      .number("start", microseconds(facts.start.time_since_epoch()))
      .number("duration", microseconds(facts.finish - facts.start))
      .text("runId", facts.id)
      .text("machine", facts.machine)
      .text("user", facts.user)
      .text("configuration", facts.configuration)
      .number("notRun", facts.counts.not_run())
      .list("notes", facts.notes, [&](const Note& note) {
        Object{output}.number("severity", note.severity).text("text", note.text).close();
      });
  if (facts.shard)
    data.text("shard", fmt::format("{} of {}", facts.shard->index, facts.shard->count));
  if (facts.verdict) data.key("exitCode") << facts.verdict->exit_status;
  write_table(facts, data, output);
  write_details(run, directory_, sources_, data, output);
  data.close();
}

}  // namespace proctor::html
