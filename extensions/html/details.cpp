#include "details.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "attachments.hpp"
#include "budget.hpp"

namespace proctor::html {
namespace {

constexpr std::size_t mebibyte = 1U << 20U;
constexpr std::size_t longest_output = 256U << 10U;
constexpr std::size_t longest_message = 32U << 10U;
constexpr std::size_t longest_late_message = 160;
constexpr std::size_t most_failures = 50;
constexpr std::size_t most_frames = 200;

bool needs_attention(const Result& result) {
  return is_failure(result.outcome) || result.is_flaky() ||
         (result.has_evidence() && !result.evidence().sanitizer_reports.empty());
}

template <class Item>
std::span<const Item> first(const std::vector<Item>& items, std::size_t count) {
  return {items.data(), std::min(count, items.size())};
}

class Details {
 public:
  Details(const Run& run, const std::filesystem::path& directory, Sources& sources, Output& output)
      : run_{run}, directory_{directory}, sources_{sources}, output_{output} {}

  void write(Object& data) {
    const RunFacts& facts = run_.facts();
    write_output(data, "output", facts.output_outside_tests);

    // In order of importance, because the first get most room. A crash is often the last result.
    std::vector<std::size_t> deaths;
    std::vector<std::size_t> problems;
    std::vector<std::size_t> others;
    for (std::size_t index = 0; const Result& result : facts.results) {
      if (needs_attention(result)) {
        const bool is_death = is_failure(result.outcome) && result.outcome != Outcome::failed;
        (is_death ? deaths : problems).push_back(index);
      } else if (result.has_evidence() || !result.test.traits.empty()) {
        others.push_back(index);
      }
      ++index;
    }
    data.key("details") << "[";
    write_results(deaths);
    write_results(problems);
    outputs_ = Budget{2 * mebibyte};
    write_results(others);
    output_ << "]";

    write_attachments(data, facts.artifacts);
    data.list("excerpts", sources_.excerpts(), [&](const Sources::Excerpt& excerpt) {
      Object{output_}.number("firstLine", excerpt.first_line).text("text", excerpt.text).close();
    });
  }

 private:
  void write_results(const std::vector<std::size_t>& indexes) {
    const RunFacts& facts = run_.facts();
    for (const std::size_t index : indexes) {
      const Result& result = facts.results[index];
      Object details{output_ << comma_};
      details.number("index", index).number("isPhase", result.test.is_phase);
      if (facts.rerun_command && needs_attention(result) && !result.test.is_phase) {
        details.text("rerun", facts.rerun_command(result.test));
      }
      write_properties(details, "traits", result.test.traits);
      write_evidence(details, result);
      write_past(details, result.evidence().past);
      details.list("attempts", result.evidence().earlier_attempts,
                   [&](const Result& attempt) { write_attempt(attempt); });
      details.close();
    }
  }

  void write_past(Object& details, const Past& past) {
    constexpr std::size_t size_of_run = 12;
    if (pasts_.is_spent()) return;
    pasts_.spend(past.runs.size() * size_of_run);
    details.list("past", past.runs, [&](const PastRun& run) {
      const std::int64_t age = (run_.facts().start - run.time) / std::chrono::minutes{1};
      output_ << age << "," << static_cast<int>(run.outcome) << "," << microseconds(run.duration);
    });
  }

  void write_attempt(const Result& result) {
    Object attempt{output_};
    attempt.number("outcome", result.outcome)
        .number("host", result.host)
        .number("start", microseconds(result.start - run_.facts().start))
        .number("duration", microseconds(result.duration));
    write_evidence(attempt, result);
    attempt.close();
  }

  void write_evidence(Object& object, const Result& result) {
    const Evidence& evidence = result.evidence();
    const Executable* const executable = result.test.executable;
    write_failures(object, "failures", evidence.failures, executable);
    write_failures(object, "sanitizerReports", evidence.sanitizer_reports, executable);
    write_stack(object, evidence.stack, executable);
    write_message(object, "skipReason", evidence.skip_reason);
    write_properties(object, "properties", evidence.properties);
    write_output(object, "output", evidence.standard_output);
    write_output(object, "errors", evidence.standard_error);
    write_attachments(object, evidence.attachments);
    object.number("isExcused", evidence.excused)
        .list("labels", evidence.labels,
              [&](const std::string& label) { output_ << ScriptString{label}; });
  }

  void write_message(Object& object, std::string_view name, std::string_view text) {
    if (text.empty()) return;
    const std::size_t limit = messages_.is_spent() ? longest_late_message : longest_message;
    messages_.spend(std::min(text.size(), limit));
    object.text(name, text.size() > limit ? abridge(text, limit) : text);
  }

  void write_failures(Object& object, std::string_view name, const std::vector<Failure>& failures,
                      const Executable* executable) {
    const std::size_t limit = messages_.is_spent() ? 1 : most_failures;
    const auto shown = first(failures, limit + 1);
    object.list(name, shown, [&](const Failure& candidate) {
      // The last stands for the rest: if the process died, it says why.
      const bool is_last = &candidate == &shown.back();
      const Failure& failure = is_last ? failures.back() : candidate;
      Object entry{output_};
      write_message(entry, "message", failure.message);
      entry.text("file", failure.file)
          .number("line", failure.line)
          .number("excerpt", sources_.find(executable, failure.file, failure.line))
          .number("omittedBefore", is_last ? failures.size() - shown.size() : 0)
          .close();
    });
  }

  void write_stack(Object& object, const std::vector<Frame>& stack, const Executable* executable) {
    const auto shown = first(stack, messages_.is_spent() ? 1 : most_frames);
    bool has_excerpt = false;
    object.number("omittedFrames", stack.size() - shown.size());
    object.list("stack", shown, [&](const Frame& frame) {
      Object entry{output_};
      write_message(entry, "name", frame.function);
      messages_.spend(frame.file.size() + frame.module.size());
      entry.text("file", frame.file).number("line", frame.line).number("isInlined", frame.inlined);
      if (frame.file.empty()) entry.text("module", frame.module).number("offset", frame.offset);
      if (!has_excerpt && !frame.file.starts_with("/usr/include/")) {
        const std::size_t excerpt = sources_.find(executable, frame.file, frame.line);
        has_excerpt = excerpt != 0;
        entry.number("excerpt", excerpt);
      }
      entry.close();
    });
  }

  void write_properties(Object& object, std::string_view name,
                        const std::vector<Property>& properties) {
    object.list(name, properties, [&](const Property& property) {
      Object entry{output_};
      write_message(entry.text("key", property.key), "value", property.value);
      entry.close();
    });
  }

  /// Output that is left out is written as its size.
  void write_output(Object& object, std::string_view name, StoredText stored) {
    if (stored.size == 0 || outputs_.is_spent()) {
      object.number(name, stored.size);
      return;
    }
    std::string text = run_.read(stored);
    if (text.size() > longest_output) text = abridge(text, longest_output);
    outputs_.spend(text.size());
    object.text(name, text);
  }

  void write_attachments(Object& object, const std::vector<Artifact>& attachments) {
    object.list("attachments", attachments, [&](const Artifact& attachment) {
      write_attachment(attachment, directory_, images_, output_);
    });
  }

  const Run& run_;
  const std::filesystem::path& directory_;
  Sources& sources_;
  Output& output_;
  Comma comma_;
  Budget messages_{8 * mebibyte};
  Budget outputs_{8 * mebibyte};
  Budget pasts_{4 * mebibyte};
  Budget images_{8 * mebibyte};
};

}  // namespace

void write_details(const Run& run, const std::filesystem::path& directory, Sources& sources,
                   Object& data, Output& output) {
  Details{run, directory, sources, output}.write(data);
}

}  // namespace proctor::html
