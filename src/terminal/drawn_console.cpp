#include "terminal/drawn_console.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "os/terminal.hpp"
#include "terminal/result_text.hpp"
#include "terminal/summary.hpp"

namespace proctor {
namespace {

bool is_disabled_test(const Result& result) {
  return result.outcome == Outcome::skipped &&
         std::ranges::count(result.test.traits, "Disabled", &Property::key) > 0;
}

std::string with_parameters(const Test& test) {
  std::string name = test.uid;
  std::string_view joint = ", where ";
  for (const auto& [key, value] : test.traits) {
    if (key != "TypeParam" && key != "ValueParam") continue;
    name.append(std::exchange(joint, " and "));
    name.append(key == "TypeParam" ? "TypeParam = " : "GetParam() = ").append(value);
  }
  return name;
}

std::string so_many(std::size_t count, std::string_view one, std::string_view ending = "s") {
  return fmt::format("{} {}{}", count, one, count == 1 ? "" : ending);
}

}  // namespace

void DrawnConsole::Tally::add(const Result& result) {
  const Test& test = result.test;
  if (is_failure(result.outcome)) failed.push_back(with_parameters(test));
  if (result.is_flaky()) flaky.push_back(test.uid);
  if (test.is_phase) {
    if (is_failure(result.outcome)) failed_phases.push_back(test);
  } else if (is_disabled_test(result)) {
    ++disabled;
  } else {
    ++tests;
    suites.insert(test.suite);
    if (result.outcome == Outcome::passed) ++passed;
    if (result.outcome != Outcome::skipped) return;
    (was_kept_from_running(result) ? kept_from_running : skipped).push_back(test.uid);
  }
}

// CTest takes a run that prints `[  SKIPPED ]` for skipped, whatever its exit code.
bool DrawnConsole::Tally::was_kept_from_running(const Result& result) const {
  return std::ranges::any_of(failed_phases,
                             [&](const Test& phase) { return phase.serves(result.test.suite); });
}

void DrawnConsole::follow(const HostStarted& started) {
  if (!started.takes_assignments) hosts_with_console_.insert(started.host);
  is_summary_withheld_ = is_summary_withheld_ || started.withholds_failed_summary;
  if (!started.takes_assignments && !started.withholds_failed_summary) return;
  is_drawing_ = is_drawing_ || started.takes_assignments;
  has_colour_ =
      look_.forces_colour || (look_.wants_colour && os::is_ansi_terminal(console_->output()));
}

void DrawnConsole::add(const ResultAdded& added, const Run& run) {
  has_replacements_ = has_replacements_ || added.is_replacement;
  tally_.add(added.result);
  if (draws(added.result) && look_.is_googletest) {
    draw(added.result, run);
  } else if (draws(added.result) && is_failure(added.result.outcome)) {
    Page page;
    write_result(page, added.result, run, {});
    text_ += page.text();
  }
  constexpr std::size_t most_unprinted = 64U << 10U;
  if (text_.size() > most_unprinted) flush();
}

void DrawnConsole::draw(const Result& result, const Run& run) {
  const Test& test = result.test;
  const Evidence& evidence = result.evidence();
  const bool has_failed = is_failure(result.outcome);
  const bool is_shown = has_failed || !look_.is_brief;
  if (is_disabled_test(result)) {
    if (is_shown) draw_line(Hue::yellow, "[ DISABLED ]", test.uid);
    return;
  }
  if (!look_.is_brief) draw_line(Hue::green, "[ RUN      ]", test.uid);
  // The cause of a death outside a test quotes the output.
  if (!test.is_phase || result.outcome != Outcome::errored) {
    draw_output(run.read(evidence.standard_output));
    if (evidence.standard_error.size > 0) {
      flush();
      console_->relay_error(run.read(evidence.standard_error));
    }
  }
  for (const Failure& failure : evidence.failures) {
    text_ +=
        failure.file.empty() ? "unknown file" : fmt::format("{}:{}", failure.file, failure.line);
    draw_output(": Failure\n" + failure.message);
  }
  draw_output(unquoted_stack(evidence));
  if (!is_shown) return;

  draw_output(evidence.skip_reason);
  const std::string time = time_of(result.duration, "");
  if (has_failed) {
    draw_line(Hue::red, "[  FAILED  ]", with_parameters(test) + time);
  } else if (result.outcome == Outcome::passed) {
    draw_line(Hue::green, "[       OK ]", test.uid + time);
  } else if (tally_.was_kept_from_running(result)) {
    draw_line(Hue::red, "[  NOT RUN ]", test.uid + time);
  } else {
    draw_line(Hue::green, "[  SKIPPED ]", test.uid + time);
  }
}

void DrawnConsole::draw_output(std::string_view output) {
  text_ += output;
  if (!output.empty() && !output.ends_with('\n')) text_ += '\n';
}

void DrawnConsole::draw_line(Hue hue, std::string_view tag, std::string_view text) {
  if (has_colour_) {
    text_ += fmt::format("\033[0;3{}m{} \033[m", static_cast<int>(hue), tag);
  } else {
    text_.append(tag).append(" ");
  }
  text_.append(text).append("\n");
}

void DrawnConsole::draw_list(Hue hue, std::string_view tag, const std::vector<std::string>& names) {
  if (names.empty()) return;
  draw_line(hue, tag, so_many(names.size(), "test") + ", listed below:");
  for (const std::string& name : names) draw_line(hue, tag, name);
}

std::string DrawnConsole::time_of(Duration duration, std::string_view ending) const {
  const auto milliseconds = std::chrono::floor<std::chrono::milliseconds>(duration).count();
  return look_.shows_times ? fmt::format(" ({} ms{})", milliseconds, ending) : "";
}

void DrawnConsole::inform(std::string_view text) {
  if (is_drawing_ || is_summary_withheld_) draw_output(text);
}

void DrawnConsole::flush() {
  if (text_.empty()) return;
  // The first host's output may be a whole document, which tools parse.
  if (!look_.is_googletest && !hosts_with_console_.empty()) {
    console_->print_error(text_);
  } else {
    console_->relay(text_);
  }
  text_.clear();
}

void DrawnConsole::finish(const Run& run) {
  const RunFacts& facts = run.facts();
  if (!look_.is_googletest) {
    Page page;
    if (is_drawing_) {
      write_output_outside_tests(page, run, true);
      write_summary(page, facts, {.flaky = facts.counts.flaky});
    }
    text_ += page.text();
    return flush();
  }
  if (!is_drawing_ && (!is_summary_withheld_ || tally_.failed.empty())) return flush();
  if (has_replacements_) {
    tally_ = {};
    for (const Result& result : facts.results) tally_.add(result);
  }
  draw_output(run.read(facts.output_outside_tests));
  draw_line(Hue::green, "[==========]",
            fmt::format("{} from {} ran.{}", so_many(tally_.tests, "test"),
                        so_many(tally_.suites.size(), "test suite"),
                        time_of(facts.finish - facts.start, " total")));
  draw_line(Hue::green, "[  PASSED  ]", so_many(tally_.passed, "test") + ".");
  draw_list(Hue::yellow, "[  FLAKY   ]", tally_.flaky);
  draw_list(Hue::green, "[  SKIPPED ]", tally_.skipped);
  draw_list(Hue::red, "[  NOT RUN ]", tally_.kept_from_running);
  draw_list(Hue::red, "[  FAILED  ]", tally_.failed);
  if (const std::size_t failed = tally_.failed.size(); failed > 0) {
    text_ += fmt::format("\n{:>2} FAILED TEST{}\n", failed, failed == 1 ? "" : "S");
  }
  if (tally_.disabled > 0) {
    text_ += fmt::format("\n  YOU HAVE {}\n\n", so_many(tally_.disabled, "DISABLED TEST", "S"));
  }
  flush();
}

}  // namespace proctor
