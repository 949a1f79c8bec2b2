#include "cli/readers/reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/output.hpp>
#include <proctor/reporting.hpp>

#include "cli/readers/values.hpp"
#include "settings/spelling.hpp"
#include "state/judgement.hpp"

namespace proctor::cli {
namespace {

/// The path may be of any system.
std::string program_name(std::string_view path) {
  path.remove_prefix(path.find_last_of("/\\") + 1);
  if (ends_with_word(path, ".exe") || ends_with_word(path, ".dll")) path.remove_suffix(4);
  return std::string{path};
}

}  // namespace

Reading::Reading(const Source& source, RunState& store) : source_{source}, store_{store} {
  input_.path = source.path();
}

const Executable* Reading::executable(Executable wanted) {
  if (wanted.name.empty()) wanted.name = program_name(wanted.path.native());
  if (wanted.name.empty()) wanted.name = source_.path().stem().string();
  // Nothing tells whether two such reports are of one program, so they are kept apart.
  if (wanted.path.empty()) wanted.path = absolute(source_.path()).lexically_normal();
  const Executable*& known = executables_[{wanted.path.native(), wanted.name}];
  if (known == nullptr) known = &facts().executables.emplace_back(std::move(wanted));
  return known;
}

void Reading::set_own_fact(std::string_view key, std::string_view value, std::size_t offset) {
  if (key == "run-id") {
    input_.is_own = true;
    facts().id = value;
  } else if (key == "start" || key == "finish") {
    (key == "start" ? facts().start : facts().finish) =
        parse_timestamp(value).value_or(TimePoint{});
  } else if (key == "user" || key == "configuration") {
    (key == "user" ? facts().user : facts().configuration) = value;
  } else if (key == "shard") {
    facts().shard = parse_shard(value);
    if (!facts().shard) fail(offset, fmt::format("'{}' is no shard", value));
  } else if (key == "ci-branch" || key == "pull-request") {
    CiBuild& ci = facts().ci ? *facts().ci : facts().ci.emplace();
    (key == "ci-branch" ? ci.branch : ci.pull_request) = value == "?" ? "" : value;
  } else if (key == "incomplete") {
    mark_incomplete(std::string{value});
  } else if (key == "not-run") {
    input_.not_run = parse_count(value).value_or(0);
  } else if (key == "exit-code" && value != "0") {
    mark_failed(fmt::format("The run ended with exit code {}.", value));
  }
}

void Reading::add_own_note(std::string_view severity, std::string text) {
  Note note{.text = std::move(text), .time = facts().finish};
  for (const Severity known : {Severity::warning, Severity::error}) {
    if (severity == name_of(known)) note.severity = known;
  }
  facts().notes.push_back(std::move(note));
}

void Reading::set_exit_code(int code) {
  if (code == 0) return;
  std::string reason = fmt::format("The run ended with exit code {}.", code);
  for (const ExitCode finished :
       {ExitCode::tests_failed, ExitCode::no_tests, ExitCode::too_few_tests}) {
    if (code == static_cast<int>(finished)) return mark_failed(std::move(reason));
  }
  mark_incomplete(std::move(reason));
}

void Reading::mark_incomplete(std::string reason) {
  if (facts().incomplete.empty()) facts().incomplete = std::move(reason);
}

void Reading::mark_failed(std::string reason) {
  if (failure_.empty()) failure_ = std::move(reason);
}

void Reading::check_total(std::size_t declared, std::size_t found) {
  if (declared <= found) return;
  mark_incomplete(fmt::format("The report counts {} tests but holds {}.", declared, found));
  input_.not_run = declared - found;
}

void Reading::warn_of_value(std::size_t offset, std::string_view name, std::string_view value) {
  if (std::exchange(has_warned_, true)) return;
  facts().notes.push_back(
      {.severity = Severity::warning,
       .text = source_.at(offset, fmt::format("{} '{}' is not understood, so it is left out, as is "
                                              "any other such value in this file",
                                              name, start_of(value, 80)))});
}

void Reading::fail(std::size_t offset, std::string_view message) const {
  throw InputError{source_.at(offset, message)};
}

void Reading::name(Test& test, std::string_view suite, std::string_view name) {
  if (name.size() > suite.size() + 1 && name.starts_with(suite) && name[suite.size()] == '.') {
    name.remove_prefix(suite.size() + 1);
  }
  test.suite = intern(suite);
  test.name = name;
  test.uid.clear();
  test.uid.reserve(suite.size() + 1 + name.size());
  test.uid.append(suite).append(suite.empty() ? "" : ".").append(name);
}

std::string_view Reading::intern(std::string_view text) {
  if (text.empty()) return {};
  if (text != last_interned_) last_interned_ = store_.intern(text);
  return last_interned_;
}

StoredText Reading::keep(std::string_view text) {
  constexpr std::size_t longest = 1U << 20U;
  if (trimmed(text).empty()) return {};
  return text.size() > longest ? store_.texts().add(abridge(text, longest))
                               : store_.texts().add(text);
}

void Reading::keep_output(Result& result, std::string_view output, std::string_view error) {
  if (!output.empty()) result.edit_evidence().standard_output = keep(output);
  if (!error.empty()) result.edit_evidence().standard_error = keep(error);
}

void Reading::fill_in_times() {
  RunFacts& run = facts();
  const bool has_start = run.start != TimePoint{};
  const bool has_finish = run.finish != TimePoint{};
  for (const Result& result : run.results) {
    if (result.start == TimePoint{}) continue;
    if (!has_start && (run.start == TimePoint{} || result.start < run.start)) {
      run.start = result.start;
    }
    if (!has_finish) run.finish = std::max(run.finish, result.start + result.duration);
  }
  if (run.start == TimePoint{}) {
    input_.is_dated = false;
    run.start = std::chrono::file_clock::to_sys(last_write_time(source_.path()));
  }
  run.finish = std::max(run.finish, run.start);
  for (Result& result : run.results) {
    if (result.start == TimePoint{}) result.start = run.start;
  }
  for (Note& note : run.notes) {
    if (note.time == TimePoint{}) note.time = run.finish;
  }
}

Input Reading::finish() {
  RunFacts& run = facts();
  const Executable& first = run.executables.empty() ? *executable({}) : run.executables.front();
  fill_in_times();
  for (Result& result : run.results) {
    if (result.has_evidence()) restore_standing(result.edit_evidence());
  }
  const bool shows_failure = std::ranges::any_of(run.results, [](const Result& result) {
    return is_failure(result.outcome) && !result.evidence().excused;
  });
  const bool is_complete = run.incomplete.empty();
  if (!shows_failure && !(is_complete && failure_.empty())) {
    run.results.push_back(failed_phase(
        first, is_complete ? "Failed run" : "Incomplete run",
        fmt::format("{}: {}", input_.path.string(), is_complete ? failure_ : run.incomplete),
        run.finish, store_));
  }
  return std::move(input_);
}

void set_own_fact(Executable& executable, std::string_view key, std::string_view value) {
  if (key == "executable") executable.path = value;
  if (key == "executable-name") executable.name = value;
  if (key == "framework") executable.framework = value;
  if (key == "compiler") executable.compiler = value;
  if (key == "architecture") executable.architecture = value;
  if (key == "build-id") executable.build_id = value;
}

}  // namespace proctor::cli
