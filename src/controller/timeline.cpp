#include "controller/timeline.hpp"

#include <algorithm>
#include <utility>

#include "selection/uid.hpp"
#include "state/attachments.hpp"

namespace proctor {
namespace {

constexpr std::string_view starting = "Process start-up";
constexpr std::string_view between_tests = "Between tests";
constexpr std::string_view exiting = "Process exit";

Outcome outcome_of(Ending ending) {
  if (ending == Ending::passed) return Outcome::passed;
  return ending == Ending::skipped ? Outcome::skipped : Outcome::failed;
}

}  // namespace

Timeline::Timeline(RunState& run, std::span<CapturedStream> streams, Plan plan)
    : run_{&run}, streams_{streams}, plan_{std::move(plan)} {
  if (!streams_.empty()) streams_.back().watch_for_sanitizers();
  enter_phase({}, starting, current_time());
}

void Timeline::apply(const journal::Record& record) {
  std::visit([this](const auto& fields) { on(fields); }, record);
}

void Timeline::on(const journal::SourceChanged& record) {
  suite_ = run_->intern(record.suite);
  if (record.file != file_) file_ = run_->intern(record.file);
}

void Timeline::on(const journal::TraitGiven& record) {
  traits_.push_back({std::string{record.key}, std::string{record.value}});
}

void Timeline::on(const journal::TestListed& record) {
  describe_test(listed_test_, record.name, record.line);
  run_->list(listed_test_);
}

void Timeline::on(const journal::TestsPlanned& record) {
  is_open_ended_ = std::exchange(has_planned_, true);
  run_->plan(record.count);
  run_->troubles().is_empty_shard = record.count == 0 && record.in_other_shards > 0;
}

void Timeline::on(const journal::ReportPlanned& record) {
  run_->emit(FrameworkReportPlanned{std::string{record.format}, record.path});
}

void Timeline::on(const journal::PhaseEntered& record) {
  const TimePoint time = reach(record.mark);
  // A suite's tear-down is announced at its last test's end, before other listeners have spoken.
  if (phase_name_ != between_tests) add_ended_test_unless_lone();
  leave_step(time);
  enter_phase(run_->intern(record.suite), run_->intern(record.name), time);
  framework_exit_code_.reset();
}

void Timeline::on(const journal::TestStarted& record) {
  const TimePoint time = reach(record.mark);
  add_ended_test();
  leave_step(time);
  in_test_ = true;
  ++step_number_;
  step_.start = time;
  describe_test(step_.test, record.name, record.line);
  if (plan_.hooks.started) plan_.hooks.started(step_.test);
  run_->emit(TestStarted{step_.test, plan_.host, time});
}

void Timeline::on(const journal::Failed& record) {
  FailureList& list = record.of_ended_test && ended_test_ ? late_failures_ : failures_;
  list.add({std::string{record.message}, std::string{record.file}, record.line});
}

void Timeline::on(const journal::Skipped& record) {
  if (in_test_ && step_.evidence().skip_reason.empty() && !record.reason.empty()) {
    evidence().skip_reason = record.reason;
  }
}

void Timeline::on(const journal::PropertyRecorded& record) {
  Result& owner = !in_test_ && ended_test_ ? *ended_test_ : step_;
  set_property(owner.edit_evidence().properties,
               {std::string{record.key}, std::string{record.value}});
}

void Timeline::on(const journal::GroupPropertyRecorded& record) {
  run_->emit(
      GroupPropertyRecorded{record.suite, {std::string{record.key}, std::string{record.value}}});
}

void Timeline::on(const journal::FileAttached& record) {
  take_attachment(*run_, record, in_test_ ? &step_ : nullptr);
}

void Timeline::on(const journal::TestEnded& record) {
  if (!in_test_) return;
  const TimePoint time = reach(record.mark);
  // One that was taken before a deadline says nothing about how the test ended.
  if (step_.has_evidence()) evidence().stack.clear();
  take_sanitizer_reports();
  const bool is_failed_by_report =
      plan_.fails_on_sanitizer_report && !step_.evidence().sanitizer_reports.empty();
  ended_test_ = take_step(is_failed_by_report ? Outcome::failed : outcome_of(record.ending), time);
  enter_phase(suite_, between_tests, time);
}

void Timeline::on(const journal::Refused& record) { run_->troubles().refusal = record.message; }

void Timeline::on(const journal::RunEnded& record) {
  const TimePoint time = reach(record.mark);
  add_ended_test_unless_lone();
  leave_step(time);
  enter_phase({}, exiting, time);
  framework_exit_code_ = record.exit_code;
}

void Timeline::on(const journal::Exiting& record) { announced_exit_code_ = record.exit_code; }

void Timeline::on(const journal::TestOffered& record) {
  describe_test(listed_test_, record.name, record.line);
  if (plan_.hooks.offered) plan_.hooks.offered(listed_test_, record.offer);
}

void Timeline::on(const journal::WorkWanted& record) {
  const TimePoint time = reach(record.mark);
  add_ended_test_unless_lone();
  leave_step(time);
  enter_phase({}, between_tests, time);
  request_ = record;
}

void Timeline::on(const journal::CopyEnded& record) { reach(record.mark); }

void Timeline::on(const journal::Informed& record) {
  run_->add_note(Severity::information, std::string{record.text});
}

void Timeline::resume(bool one_test_per_process) {
  request_.reset();
  // A lone test may still wait for its host's exit.
  if (!ended_test_) has_one_test_per_process_ = one_test_per_process;
  enter_phase({}, between_tests, current_time());
}

void Timeline::await_next_copy() {
  framework_exit_code_.reset();
  announced_exit_code_.reset();
  enter_phase({}, between_tests, current_time());
}

std::string Timeline::origin_of(int pid) const {
  for (std::size_t index = births_.size(); index-- > 1;) {
    const int before = births_[index - 1].first;
    const int last = births_[index].first;
    // Ids start again from the bottom when they run out.
    if (before < last ? before < pid && pid <= last : before < pid || pid <= last) {
      return births_[index].second;
    }
  }
  return {};
}

void Timeline::take_sanitizer_reports() {
  if (streams_.empty() || !streams_.back().sanitizers().has_reports()) return;
  for (Failure& report : streams_.back().sanitizers().take_reports()) {
    if (plan_.fails_on_sanitizer_report) {
      failures_.add(report);
      run_->troubles().is_judged_by_results = true;
    } else if (!in_test_) {
      run_->add_note(Severity::warning,
                     "A sanitizer reported an error in " + activity() + ": " + describe({report}));
    }
    evidence().sanitizer_reports.push_back(std::move(report));
  }
}

void Timeline::describe_test(Test& test, std::string_view name, int line) {
  test.executable = &run_->facts().executables.front();
  test.uid.reserve(suite_.size() + 1 + name.size());
  spell_uid(test.uid, suite_, name);
  test.suite = suite_;
  test.name = name;
  test.file = file_;
  test.line = line;
  test.traits = std::exchange(traits_, {});
}

TimePoint Timeline::reach(const journal::Mark& mark) {
  for (std::size_t index = 0; index < streams_.size(); ++index) {
    streams_[index].advance_to(mark.written.at(index));
  }
  if (mark.last_process != 0 && (births_.empty() || births_.back().first != mark.last_process)) {
    births_.emplace_back(mark.last_process, activity());
  }
  return TimePoint{Duration{mark.time}};
}

void Timeline::enter_phase(std::string_view suite, std::string_view name, TimePoint time) {
  in_test_ = false;
  ++step_number_;
  phase_suite_ = suite;
  phase_name_ = name;
  step_.start = time;
}

void Timeline::leave_step(TimePoint time) {
  take_sanitizer_reports();
  if (in_test_) {
    failures_.add({.message = "The framework went on without ending this test."});
    add(take_step(Outcome::errored, time));
  } else if (!failures_.empty()) {
    add_ended_test_unless_lone();
    add(take_step(Outcome::failed, time));
  } else {
    for (CapturedStream& stream : streams_) {
      if (stream.current().empty()) continue;
      const std::string text = stream.current().take();
      // There, the framework's own lines would crowd out the rest.
      if (!plan_.has_framework_console) run_->add_output_outside_tests(text);
    }
    if (plan_.hooks.phase_passed) plan_.hooks.phase_passed(take_step(Outcome::passed, time));
    if (step_.has_evidence()) step_ = {};
  }
}

Result Timeline::take_step(Outcome outcome, TimePoint time) {
  Result result = std::exchange(step_, {});
  if (!in_test_) result.test = run_->phase(phase_suite_, phase_name_);
  result.outcome = outcome;
  result.host = plan_.host;
  result.duration = std::max(time - result.start, Duration{});
  // The verdict is the framework's: it may have withdrawn a failure that it reported.
  if (is_failure(outcome)) {
    has_failures_ = true;
    failures_.move_to(result);
  } else if (!failures_.empty()) {
    failures_ = {};
  }
  for (std::size_t index = 0; index < streams_.size(); ++index) {
    Excerpt& output = streams_[index].current();
    if (output.empty()) continue;
    Evidence& evidence = result.edit_evidence();
    (index == 0 ? evidence.standard_output : evidence.standard_error) =
        run_->texts().add(output.take());
  }
  return result;
}

void Timeline::add_ended_test() {
  if (!ended_test_) return;
  if (!late_failures_.empty()) {
    has_failures_ = true;
    ended_test_->outcome = Outcome::failed;
    late_failures_.move_to(*ended_test_);
  }
  add(std::move(*ended_test_));
  ended_test_.reset();
}

void Timeline::add_ended_test_unless_lone() {
  if (!has_one_test_per_process_) add_ended_test();
}

void Timeline::add(Result result) {
  if (plan_.hooks.finished) {
    plan_.hooks.finished(std::move(result));
  } else {
    run_->add_result(std::move(result));
  }
}

void Timeline::settle(TimePoint ended_before) {
  if (ended_test_ && ended_test_->start + ended_test_->duration < ended_before) {
    add_ended_test_unless_lone();
  }
}

std::string Timeline::activity() const {
  return in_test_ ? step_.test.uid : run_->phase(phase_suite_, phase_name_).uid;
}

bool Timeline::step_has_output() const {
  return std::ranges::any_of(streams_,
                             [](CapturedStream& stream) { return !stream.current().empty(); });
}

void Timeline::add_output_so_far(std::vector<journal::StepOutput>& steps) const {
  if (ended_test_ && ended_test_->has_evidence()) {
    const Evidence& ended = ended_test_->evidence();
    steps.push_back({plan_.host,
                     ended_test_->start,
                     {run_->read(ended.standard_output), run_->read(ended.standard_error)}});
  }
  if (!step_has_output()) return;
  auto& step = steps.emplace_back(
      journal::StepOutput{plan_.host, is_starting() ? TimePoint{} : step_.start});
  for (std::size_t index = 0; index < streams_.size(); ++index) {
    step.streams.at(index) = Excerpt{streams_[index].current()}.take();
  }
}

void Timeline::end() {
  add_ended_test();
  leave_step(current_time());
}

Result Timeline::interrupt(Outcome outcome) {
  if (!has_one_test_per_process_ || phase_name_ != exiting || outcome == Outcome::cancelled) {
    add_ended_test();
  }
  if (outcome == Outcome::timed_out) take_sanitizer_reports();
  // The report that ended the process is its cause, not one that it survived.
  if (!streams_.empty()) static_cast<void>(streams_.back().sanitizers().take_reports());
  return take_step(outcome, current_time());
}

Result Timeline::charge_to_lone_test(Result phase) {
  if (!ended_test_) return phase;
  Result test = *std::exchange(ended_test_, std::nullopt);
  late_failures_.move_to(test);
  test.outcome = phase.outcome;
  Evidence& evidence = test.edit_evidence();
  Evidence& at_exit = phase.edit_evidence();
  evidence.failures.insert(evidence.failures.begin(), at_exit.failures.begin(),
                           at_exit.failures.end());
  evidence.stack = std::move(at_exit.stack);
  std::ranges::move(at_exit.attachments, std::back_inserter(evidence.attachments));
  return test;
}

}  // namespace proctor
