#include "models.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/ci.hpp>
#include <proctor/output.hpp>
#include <proctor/reporting.hpp>
#include <proctor/secrets.hpp>

#include "pipeline_history.hpp"
#include "reporter/wording.hpp"

namespace proctor::azdo {
namespace {

using reporter::variable;

constexpr std::size_t longest_run_name = 256;
constexpr std::size_t longest_stack = 1000;
constexpr std::size_t longest_error = 3900;
constexpr std::size_t most_attempts = 1000;
constexpr std::uintmax_t largest_attachment = 75U << 20U;
/// Each attachment is a call of its own.
constexpr std::size_t most_with_attachments = 200;

std::string cut(std::string_view bytes, std::size_t limit) {
  return std::string{start_of(plain_text(bytes), limit)};
}

std::string date(TimePoint time) { return rendered(Timestamp{time}); }

std::int64_t number_in(const std::string& name) {
  return std::strtoll(variable(name.c_str()).data(), nullptr, 10);
}

Json pipeline_reference() {
  Json reference{{"pipelineId", number_in("BUILD_BUILDID")}};
  for (const std::string part : {"STAGE", "PHASE", "JOB"}) {
    const std::string_view name = variable(("SYSTEM_" + part + "NAME").c_str());
    if (name.empty()) continue;
    const std::string key = in_lower_case(part);
    reference[key + "Reference"] = {
        {key + "Name", cut(name, longest_run_name)},
        {"attempt", std::max<std::int64_t>(number_in("SYSTEM_" + part + "ATTEMPT"), 1)}};
  }
  return reference;
}

std::string default_run_name(const RunFacts& facts) {
  const std::string_view agent = variable("AGENT_NAME");
  std::string job{variable("SYSTEM_STAGENAME")};
  if (const auto name = variable("SYSTEM_JOBNAME"); !name.empty()) {
    job.append(job.empty() ? "" : "/").append(name);
  }
  return fmt::format("{} on {}{}", reporter::subject_of(facts),
                     agent.empty() ? facts.machine : agent, job.empty() ? "" : " [" + job + "]");
}

std::string_view outcome_of(Outcome outcome) {
  if (outcome == Outcome::cancelled) return "Aborted";
  if (is_failure(outcome)) return "Failed";
  return outcome == Outcome::passed ? "Passed" : "NotExecuted";
}

std::string message_for(const Result& attempt) {
  return plain_text((attempt.outcome == Outcome::timed_out ? "Timeout: " : "") +
                    message_of(attempt));
}

/// What a result and its attempts have in common.
Json attempt_model(const Result& attempt, const RunFacts& facts) {
  using namespace std::chrono_literals;
  // Some reports give a test no time.
  const TimePoint start = attempt.start == TimePoint{} ? facts.start : attempt.start;
  Json model{{"outcome", outcome_of(attempt.outcome)},
             {"startedDate", date(start)},
             {"completedDate", date(start + std::max<Duration>(attempt.duration, 1ms))},
             {"durationInMs", attempt.duration / 1ms}};
  // Empty ones too, which replace those of an attempt that was sent before its retry.
  if (attempt.outcome != Outcome::passed || attempt.was_retried()) {
    model["errorMessage"] = fitted_text(message_for(attempt), longest_error);
    model["stackTrace"] = cut(describe(attempt.evidence().stack), longest_stack);
  }
  return model;
}

std::vector<const Result*> attempts_of(const Result& result) {
  std::vector<const Result*> attempts;
  for (const Result& earlier : result.evidence().earlier_attempts) attempts.push_back(&earlier);
  attempts.push_back(&result);
  return attempts;
}

class Collector {
 public:
  explicit Collector(const Run& run) : run_{run} {}

  void add_result(std::size_t place, const Result& result) {
    for (std::size_t number = 1; const Result* attempt : attempts_of(result)) {
      const std::string suffix = result.was_retried() ? fmt::format(".attempt-{}", number++) : "";
      if (is_failure(attempt->outcome)) add_attempt(place, *attempt, suffix);
    }
  }

  void add_file(std::optional<std::size_t> place, const std::filesystem::path& file,
                std::string_view suffix) {
    const std::string name = plain_text(file_name_with(file.filename(), suffix).string());
    try {
      if (is_memory_dump(file)) return withhold(name, "it holds the process's memory");
      if (file_size(file) > largest_attachment) return withhold(name, "it is over 75 MiB");
    } catch (const std::system_error& error) {
      return withhold(name, error.code().message());
    }
    const bool is_coverage =
        !place && (name.ends_with(".coverage") || name.ends_with(".cobertura.xml") ||
                   name.ends_with(".opencover.xml"));
    found.chosen.push_back({.result = place, .name = name, .file = file});
    if (is_coverage) found.chosen.back().type = "CodeCoverage";
  }

  void withhold(std::string_view name, std::string_view why) {
    found.withheld.push_back(fmt::format("{} ({})", name, why));
  }

  Attachments found;

 private:
  void add_attempt(std::size_t place, const Result& attempt, std::string_view suffix) {
    const auto add_text = [&](const char* name, const std::string& text, std::size_t inlined) {
      if (text.size() <= inlined) return;
      found.chosen.push_back(
          {.result = place, .name = file_name_with(name, suffix), .text = plain_text(text)});
      if (name == std::string_view{"stdout.log"}) found.chosen.back().type = "ConsoleLog";
    };
    const Evidence& evidence = attempt.evidence();
    add_text("stdout.log", run_.read(evidence.standard_output), 0);
    add_text("stderr.log", run_.read(evidence.standard_error), 0);
    add_text("stack.txt", describe(evidence.stack), longest_stack);
    add_text("message.txt", message_for(attempt), longest_error);
    for (const Artifact& file : evidence.attachments) add_file(place, file.path, suffix);
  }

  const Run& run_;
};

}  // namespace

Json new_run(const RunFacts& facts, std::string_view name) {
  Json run{{"name", cut(name.empty() ? default_run_name(facts) : name, longest_run_name)},
           {"automated", true},
           {"build", {{"id", plain_text(variable("BUILD_BUILDID"))}}},
           {"state", "InProgress"},
           {"startDate", date(facts.start)},
           {"pipelineReference", pipeline_reference()}};
  if (!facts.configuration.empty()) {
    run["buildFlavor"] = plain_text(facts.configuration);
    run["buildPlatform"] = plain_text(facts.executables.front().architecture);
  }
  return run;
}

Json finished_run(const RunFacts& facts) {
  const ExitCode code = facts.verdict ? facts.verdict->code : ExitCode::failure;
  const bool is_whole = code == ExitCode::success || code == ExitCode::tests_failed;
  Json run{{"state", is_whole && facts.incomplete.empty() ? "Completed" : "Aborted"},
           {"startedDate", date(facts.start)},
           {"completedDate", date(facts.finish)}};
  if (!facts.incomplete.empty()) run["errorMessage"] = cut(facts.incomplete, longest_stack);
  return run;
}

std::string result_model(const Result& result, const RunFacts& facts) {
  const Executable& executable = *result.test.executable;
  Json model = attempt_model(result, facts);
  model["automatedTestName"] = azure_name(result.test).joined();
  model["automatedTestStorage"] = plain_text(executable.name);
  model["testCaseTitle"] = fitted_name(plain_text(result.test.uid), longest_azure_name);
  model["durationInMs"] = std::chrono::duration<double, std::milli>{result.duration}.count();
  model["state"] = "Completed";
  if (!executable.build_id.empty()) {
    model["comment"] = cut(std::string{build_comment} + executable.build_id, longest_stack);
  }
  if (result.was_retried()) {
    model["resultGroupType"] = "rerun";
    const auto attempts = attempts_of(result);
    for (std::size_t at = attempts.size() - std::min(attempts.size(), most_attempts);
         at < attempts.size(); ++at) {
      Json& attempt = model["subResults"].emplace_back(attempt_model(*attempts[at], facts));
      attempt["sequenceId"] = at + 1;
      attempt["displayName"] = fmt::format("Attempt {}", at + 1);
    }
  }
  return model.dump();
}

Attachments attachments_of(const Run& run) {
  Collector collector{run};
  const RunFacts& facts = run.facts();
  for (const Artifact& file : facts.artifacts) collector.add_file(std::nullopt, file.path, "");
  std::size_t count = 0;
  for (std::size_t place = 0; place < facts.results.size(); ++place) {
    const Result& result = facts.results[place];
    if ((is_failure(result.outcome) || result.was_retried()) && ++count <= most_with_attachments) {
      collector.add_result(place, result);
    }
  }
  if (count > most_with_attachments) {
    collector.withhold(fmt::format("the files of {} tests", count - most_with_attachments),
                       fmt::format("only {} get any", most_with_attachments));
  }
  return std::move(collector.found);
}

}  // namespace proctor::azdo
