#include "controller/timeline.hpp"

#include <algorithm>
#include <utility>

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

Timeline::Timeline(RunState& run, int host, std::span<CapturedStream> streams,
                   bool has_framework_console)
    : run_{&run}, host_{host}, streams_{streams}, has_framework_console_{has_framework_console} {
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
  if (listed_ != nullptr) {
    listed_->push_back(listed_test_);
  } else {
    run_->list(listed_test_);
  }
}

void Timeline::on(const journal::TestsPlanned& record) {
  run_->plan(record.count);
  run_->troubles().is_empty_shard = record.count == 0 && record.in_other_shards > 0;
}

void Timeline::on(const journal::ReportPlanned& record) {
  run_->emit(FrameworkReportPlanned{std::string{record.format}, record.path});
}

void Timeline::on(const journal::PhaseEntered& record) {
  const TimePoint time = reach(record.mark);
  // A suite's tear-down is announced at its last test's end, before other listeners have spoken.
  if (phase_name_ != between_tests) add_ended_test();
  leave_step(time);
  enter_phase(run_->intern(record.suite), run_->intern(record.name), time);
  framework_exit_code_.reset();
}

void Timeline::on(const journal::TestStarted& record) {
  const TimePoint time = reach(record.mark);
  add_ended_test();
  leave_step(time);
  in_test_ = true;
  step_.start = time;
  describe_test(step_.test, record.name, record.line);
  run_->emit(TestStarted{step_.test, host_, time});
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
  ended_test_ = take_step(outcome_of(record.ending), time);
  enter_phase(suite_, between_tests, time);
}

void Timeline::on(const journal::Refused& record) { run_->troubles().refusal = record.message; }

void Timeline::on(const journal::RunEnded& record) {
  const TimePoint time = reach(record.mark);
  add_ended_test();
  leave_step(time);
  enter_phase({}, exiting, time);
  framework_exit_code_ = record.exit_code;
}

void Timeline::on(const journal::Exiting& record) { announced_exit_code_ = record.exit_code; }

void Timeline::describe_test(Test& test, std::string_view name, int line) {
  test.executable = &run_->facts().executables.front();
  test.uid.reserve(suite_.size() + 1 + name.size());
  test.uid.assign(suite_).append(".").append(name);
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
  return TimePoint{Duration{mark.time}};
}

void Timeline::enter_phase(std::string_view suite, std::string_view name, TimePoint time) {
  in_test_ = false;
  phase_suite_ = suite;
  phase_name_ = name;
  step_.start = time;
}

void Timeline::leave_step(TimePoint time) {
  if (in_test_) {
    failures_.add({.message = "The framework went on without ending this test."});
    run_->add_result(take_step(Outcome::errored, time));
  } else if (!failures_.empty()) {
    add_ended_test();
    run_->add_result(take_step(Outcome::failed, time));
  } else {
    for (CapturedStream& stream : streams_) {
      if (stream.current().empty()) continue;
      const std::string text = stream.current().take();
      // There, the framework's own lines would crowd out the rest.
      if (!has_framework_console_) run_->add_output_outside_tests(text);
    }
    if (step_.has_evidence()) step_ = {};
  }
}

Result Timeline::take_step(Outcome outcome, TimePoint time) {
  Result result = std::exchange(step_, {});
  if (!in_test_) result.test = run_->phase(phase_suite_, phase_name_);
  result.outcome = outcome;
  result.host = host_;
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
  run_->add_result(std::move(*ended_test_));
  ended_test_.reset();
}

void Timeline::settle(TimePoint ended_before) {
  if (ended_test_ && ended_test_->start + ended_test_->duration < ended_before) add_ended_test();
}

std::string Timeline::activity() const {
  return in_test_ ? step_.test.uid : run_->phase(phase_suite_, phase_name_).uid;
}

bool Timeline::step_has_output() const {
  return std::ranges::any_of(streams_,
                             [](CapturedStream& stream) { return !stream.current().empty(); });
}

void Timeline::end() {
  add_ended_test();
  leave_step(current_time());
}

Result Timeline::interrupt(Outcome outcome) {
  add_ended_test();
  return take_step(outcome, current_time());
}

}  // namespace proctor
