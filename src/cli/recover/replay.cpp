#include "cli/recover/replay.hpp"

#include <algorithm>
#include <proctor/process.hpp>

#include "controller/timeline.hpp"

namespace proctor::cli {
namespace {

using Written = std::array<std::uint64_t, 2>;

class Replay {
 public:
  Replay(int host, Remains& remains, RunState& run)
      : host_{host},
        reading_{remains.hosts[host].reading},
        is_retry_{remains.hosts[host].purpose == journal::Purpose::retries},
        remains_{remains},
        run_{run},
        timeline_{run, {}, {.host = host, .hooks = {.finished = [this](Result result) {
                                            take(std::move(result));
                                          }}}} {}

  Replayed read(StoredFile& file) {
    const auto is_done = [&] { return reading_.is_final && file.offset() >= reading_.offset; };
    while (!is_done()) {
      const auto record = file.next<journal::Record>();
      if (!record) break;
      is_judged_ = reading_.is_final || file.offset() <= reading_.offset;
      apply(*record);
    }
    std::string damage = is_done() ? "" : file.damage();
    if (!reading_.is_final) {
      fail_running_step(!damage.empty());
    } else {
      std::ignore = timeline_.interrupt(Outcome::errored);  // Lets go of the last test.
    }
    if (!damage.empty()) remains_.damage.push_back(std::move(damage));
    return std::move(replayed_);
  }

 private:
  void apply(const journal::Record& record) {
    std::visit(
        [this](const auto& fields) {
          if constexpr (requires { fields.mark; }) reach(fields.mark);
        },
        record);
    timeline_.apply(record);
    is_idle_ = std::holds_alternative<journal::WorkWanted>(record) ||
               std::holds_alternative<journal::Exiting>(record);
    if (const auto* ended = std::get_if<journal::CopyEnded>(&record)) judge_copy(*ended);
  }

  void reach(const journal::Mark& mark) {
    if (timeline_.is_in_test() && mark.written != written_) {
      printed_[timeline_.step_start()] = {mark.written[0] - written_[0],
                                          mark.written[1] - written_[1]};
    }
    written_ = mark.written;
    replayed_.last_time = TimePoint{Duration{mark.time}};
    replayed_.first_time = std::min(replayed_.first_time, replayed_.last_time);
  }

  void judge_copy(const journal::CopyEnded& copy) {
    const auto framework_code = timeline_.framework_exit_code();
    if (framework_code && copy.signal == 0 && !copy.ended_by_sanitizer && !copy.has_crashed &&
        (copy.exit_code == 0 || copy.exit_code == *framework_code)) {
      timeline_.end();
    } else {
      const auto status =
          copy.signal != 0 ? ExitStatus{Signalled{copy.signal}} : Exited{copy.exit_code};
      take(interrupt("The test host (pid " + std::to_string(copy.pid) + ") " + describe(status) +
                     " in " + timeline_.activity() + "."));
    }
    timeline_.await_next_copy();
    is_idle_ = true;
  }

  void fail_running_step(bool is_damaged) {
    const bool is_starting = timeline_.is_starting();
    const bool has_nothing_to_say = is_idle_ && !timeline_.step_has_failures();
    Result step =
        interrupt(is_damaged ? "The journal is unreadable from the middle of " +
                                   timeline_.activity() + " on, so how that ended is unknown."
                             : "The run was killed in " + timeline_.activity() + ".");
    if (has_nothing_to_say || remains_.concluded.contains(key_of(step))) return;
    restore_output(step, is_starting ? TimePoint{} : step.start);
    replayed_.running = std::move(step);
  }

  Result interrupt(std::string cause) {
    Result result = timeline_.interrupt(Outcome::errored);
    auto& failures = result.edit_evidence().failures;
    failures.insert(failures.begin(), {.message = std::move(cause)});
    return result;
  }

  void take(Result result) {
    // The controller may have charged a phase's failure to a test, or dropped it as a repeat.
    if ((result.test.is_phase && is_judged_) || remains_.concluded.contains(key_of(result))) return;
    // A retry that passed counts only if the controller said so.
    if (is_retry_ && is_judged_ && !is_failure(result.outcome)) return;
    restore_output(result, result.start);
    // Where no record gave a time, the timeline took the present.
    result.start = std::min(result.start, replayed_.last_time);
    result.duration = std::min(result.duration, replayed_.last_time - result.start);
    replayed_.finished.push_back(std::move(result));
  }

  /// The journal holds no output, but says how much there was.
  void restore_output(Result& result, TimePoint start) {
    std::array<std::string, 2> streams;
    for (const journal::StepOutput& step : remains_.output.steps) {
      if (step.host == host_ && step.start == start) streams = step.streams;
    }
    const auto printed = printed_.find(start);
    for (std::size_t index = 0; index < streams.size(); ++index) {
      std::string& text = streams.at(index);
      if (printed != printed_.end() &&
          text.size() < std::min<std::uint64_t>(printed->second.at(index), output_limit)) {
        text += "[... " + std::to_string(printed->second.at(index) - text.size()) +
                " bytes were lost with the run ...]\n";
      }
      if (text.empty()) continue;
      Evidence& evidence = result.edit_evidence();
      (index == 0 ? evidence.standard_output : evidence.standard_error) = run_.texts().add(text);
    }
  }

  int host_;
  journal::JournalRead reading_;
  bool is_retry_;
  Remains& remains_;
  RunState& run_;
  Timeline timeline_;
  Replayed replayed_;
  Written written_{};
  std::map<TimePoint, Written> printed_;  ///< By each test that printed, under its start.
  bool is_judged_ = false;                ///< The controller has seen the current record.
  bool is_idle_ = false;                  ///< The host runs none of the user's code.
};

}  // namespace

Replayed replay_journal(const std::filesystem::path& path, int host, Remains& remains,
                        RunState& run) {
  if (!is_regular_file(path)) {
    remains.damage.push_back(path.string() + " is missing.");
    return {};
  }
  StoredFile file{os::open_to_read(path), path, journal::Header{}.magic};
  return Replay{host, remains, run}.read(file);
}

}  // namespace proctor::cli
