#include "controller/controller.hpp"

#include <functional>
#include <proctor/guid.hpp>
#include <system_error>

#include "controller/limits.hpp"
#include "os/build_id.hpp"
#include "os/system.hpp"
#include "settings/core_options.hpp"
#include "settings/state.hpp"
#include "state/attachments.hpp"
#include "terminal/reporters.hpp"
#include "terminal/rerun_line.hpp"

namespace proctor {
namespace {

constexpr std::chrono::milliseconds tick_period{100};

RunFacts first_facts(const Invocation& invocation, std::string program,
                     const LoadedSettings& loaded, int seed) {
  const Settings& settings = loaded.settings;
  RerunCommand command{.program = std::move(program),
                       .test_arguments = loaded.test_arguments,
                       .claim = invocation.framework.claim,
                       .prefix_only = invocation.framework.prefix_only,
                       .needs_separator = invocation.framework.needs_separator};
  if (const std::string_view flag = loaded.request.seed_flag; !flag.empty()) {
    command.seed_argument = std::string{flag} + std::to_string(seed);
  }
  const RerunLine rerun{command, options_to_repeat(settings)};
  return {.id = std::string{GuidText{Guid::random()}},
          .start = current_time(),
          .finish = current_time(),
          .machine = os::machine_name(),
          .user = os::user_name(),
          .configuration = std::string{settings.text(options::configuration)},
          .results_directory = settings.results_directory(),
          .shard = settings.state().shard,
          .executables = {invocation.executable},
          .rerun_command = [rerun](const Test& test) { return rerun.for_test(test.uid); },
          .command_with = std::bind_front(command_with, command, settings)};
}

}  // namespace

Controller::Controller(const Invocation& invocation, std::string program, LoadedSettings loaded,
                       Placement placement, Console console)
    : loaded_{std::move(loaded)},
      placement_{placement},
      console_{std::move(console)},
      seed_{static_cast<int>(current_time().time_since_epoch().count() / 1000 % 99'999 + 1)},
      run_{first_facts(invocation, std::move(program), loaded_, seed_)} {
  run_.print_with([this](std::string_view text) { console_.print(text); });
  add_console();
  for (const Extension* extension : invocation.extensions) plugins_.attach(*extension, settings());
  if (const Extension* adapter = invocation.framework.extension) {
    plugins_.attach(*adapter, settings());
  }
  if (settings().boolean(options::fail_on_sanitizer_report)) run_.require(Need::output);
  if (run_.may_retry()) {
    run_.require(Need::results);
    run_.require(Need::output);  // A sanitizer's report in it makes a failure final.
  }
  // Its failure must wait until no earlier run's report is left.
  std::exception_ptr failure;
  try {
    if (settings().boolean(options::diagnostic)) {
      plugins_.observe(make_diagnostic_log(settings(), info_text(invocation, loaded_)));
    }
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  run_.emit(RunStarted{});
  if (run_.needs(Need::inert_console)) console_.guard_relay();
  for (const std::string& warning : loaded_.warnings) run_.add_note(Severity::warning, warning);
  if (run_.needs(Need::results)) {
    run_.edit_facts().ci = ci_build();
    run_.edit_facts().executables.front().build_id = os::build_id(run_.needs(Need::build_id));
  }
  prepare_results_directory();
  try {
    // Before the reports, so that every report that names recovery can have it.
    if (keeps_evidence_) {
      ledger_ = std::make_unique<Ledger>(run_, reports_.requested());
      run_.observe(*ledger_);
    }
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  reports_.begin();
  if (failure) std::rethrow_exception(failure);
}

void Controller::add_console() {
  if (settings().has(options::list_tests)) {
    run_.require(Need::output);
    plugins_.observe(make_list_reporter(console_, settings()));
  } else if (settings().dialect() == Dialect::framework) {
    plugins_.observe(make_framework_reporter(console_, loaded_.request.look));
  } else {
    plugins_.observe(make_platform_reporter(console_, settings(), placement_ != Placement::hosts));
  }
}

void Controller::prepare_results_directory() {
  keeps_evidence_ =
      !reports_.empty() || run_.needs(Need::held_crash) ||
      (was_typed(settings(), options::results_directory) && !settings().has(options::list_tests));
  if (!keeps_evidence_) return;
  const auto& directory = settings().results_directory();
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (error) {
    throw std::system_error{error, "cannot create the results directory " + directory.string()};
  }
}

Orders Controller::orders() const {
  Orders orders{.arguments = loaded_.test_arguments,
                .lists_only = settings().has(options::list_tests),
                .crash_wait_ms = run_.holds_crashes() ? limits::crash_wait().count() : 0,
                .maximum_failures = settings().integer(options::maximum_failed_tests).value_or(0),
                .selects_by_uid = settings().has(options::filter_uid),
                .uids = settings().texts(options::filter_uid),
                .tree_filter = std::string{settings().text(options::treenode_filter)},
                .executable_name = run_.facts().executables.front().name};
  orders.attachment_folder = attachment_folder(run_.facts()).string();
  orders.seed = seed_;
  orders.marks_processes =
      settings().dialect() == Dialect::platform && placement_ == Placement::hosts;
  if (const auto& shard = run_.facts().shard) {
    orders.shard_index = shard->index - 1;
    orders.shard_count = shard->count;
  }
  orders.shows_framework_console = settings().dialect() == Dialect::framework && !orders.lists_only;
  orders.withholds_failed_code = run_.needs(Need::own_exit_code);
  orders.withholds_failed_summary =
      orders.shows_framework_console && placement_ == Placement::hosts && run_.may_retry();
  if (run_.needs(Need::output) && placement_ != Placement::under_debugger) {
    // Two pipes would lose the order of lines that are bound for one file.
    const bool is_one_file = orders.shows_framework_console &&
                             os::identify(console_.output()) == os::identify(console_.error());
    orders.capture = is_one_file ? Capture::merged : Capture::both;
    orders.is_relayed_to_terminal =
        orders.shows_framework_console && os::is_terminal(console_.output());
  }
  return orders;
}

std::filesystem::path Controller::make_host_directory(bool is_required) {
  if (ledger_) return ledger_->make_host_folder(host_count_ + 1);
  return is_required ? scratch_.make_folder() : std::filesystem::path{};
}

std::unique_ptr<HostMonitor> Controller::monitor(HostMonitor::Plan plan) {
  plan.number = ++host_count_;
  if (plan.orders.withholds_failed_code) run_.troubles().is_judged_by_results = true;
  plan.ledger = ledger_.get();
  plan.in_process = placement_ != Placement::hosts;
  plan.fails_on_sanitizer_report = settings().boolean(options::fail_on_sanitizer_report);
  return std::make_unique<HostMonitor>(run_, console_, plan);
}

void Controller::flush_ledger() {
  if (ledger_) ledger_->flush();
}

void Controller::keep_time(std::span<HostMonitor* const> monitors) {
  flush_ledger();
  const auto now = std::chrono::steady_clock::now();
  // A test under a debugger may stop at any moment, so nothing may wait to be printed.
  if (now - last_tick_ < tick_period && placement_ != Placement::under_debugger) return;
  last_tick_ = now;
  for (HostMonitor* monitor : monitors) monitor->timeline().settle(current_time() - tick_period);
  if (ledger_) {
    std::vector<journal::StepOutput> steps;
    for (HostMonitor* monitor : monitors) monitor->timeline().add_output_so_far(steps);
    ledger_->keep(std::move(steps));
  }
  run_.emit(Tick{});
  if (!reports_.is_due()) return;
  std::string activity;
  for (HostMonitor* monitor : monitors) {
    activity.append(activity.empty() ? "" : ", ").append(monitor->timeline().activity());
  }
  reports_.refresh_if_due(activity.empty() ? "a pause between hosts" : activity);
}

Conclusion Controller::judge_run() {
  const Conclusion conclusion = conclude(run_, settings(), loaded_.request);
  run_.set_verdict(conclusion.verdict);
  return conclusion;
}

Conclusion Controller::finish() {
  const Troubles& troubles = run_.troubles();
  bool journals_are_spent = true;
  if (!troubles.refusal.empty()) {
    print_fatal_error(console_, troubles.refusal);
    reports_.refresh("No test was run: " + troubles.refusal);
  } else {
    if (const auto maximum = settings().integer(options::maximum_failed_tests);
        maximum && run_.facts().counts.not_run() > 0 &&
        static_cast<std::int64_t>(run_.failed_tests()) >= *maximum) {
      run_.mark_incomplete("The run stopped at --maximum-failed-tests " + std::to_string(*maximum) +
                           ".");
    }
    if (ledger_) ledger_->close();
    run_.close();
    judge_run();
    run_.with_verdict_as_result([&] { run_.emit(RunFinishing{}); });
    judge_run();
    run_.with_verdict_as_result([&] { journals_are_spent = reports_.finish(); });
    judge_run();
    run_.emit(RunFinished{});
  }
  if (ledger_) journals_are_spent ? ledger_->discard() : ledger_->flush();
  scratch_.discard();
  return judge_run();
}

}  // namespace proctor
