#include "sequence_log.hpp"

#include <algorithm>
#include <vector>

namespace proctor::crashdump {
namespace {

std::string_view state_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::passed:
      return "Passed";
    case Outcome::skipped:
      return "Skipped";
    case Outcome::failed:
      return "Failed";
    case Outcome::errored:
      return "Error";
    case Outcome::timed_out:
      return "Timeout";
    case Outcome::cancelled:
      return "Cancelled";
  }
  return "Completed";
}

std::string field(std::string_view bytes) {
  std::string text = plain_text(bytes);
  std::ranges::replace_if(
      text, [](char byte) { return byte == '\t' || byte == '\r' || byte == '\n'; }, ' ');
  return text;
}

struct Line {
  std::string_view event;
  TimePoint time;
  std::string_view uid;
  std::string_view detail;
};

}  // namespace

void SequenceLog::follow(const Event& event) {
  if (const auto* started = std::get_if<TestStarted>(&event)) {
    running_.insert_or_assign(started->host, Execution{started->test.uid, started->test.name,
                                                       started->host, started->start});
    return;
  }
  const auto end = [&](const Result& result) {
    const auto found = running_.find(result.host);
    if (found != running_.end() && found->second.start == result.start) running_.erase(found);
  };
  if (const auto* added = std::get_if<ResultAdded>(&event)) end(added->result);
  if (const auto* set_aside = std::get_if<ResultSetAside>(&event)) end(set_aside->result);
}

void SequenceLog::write(const RunFacts& run, const Crash& crash, Output& output) const {
  const Execution& blamed = crash.blamed;
  std::vector<Line> lines;
  std::vector<std::string_view> bystanders;
  const auto add_start = [&](const auto& test, int host, TimePoint start) {
    if (start > crash.time || (host == blamed.host && start >= blamed.start)) return false;
    lines.push_back({"STARTED", start, test.uid, test.name});
    return true;
  };
  const auto add_attempt = [&](const Result& attempt) {
    if (!add_start(attempt.test, attempt.host, attempt.start)) return;
    const TimePoint end = attempt.start + attempt.duration;
    if (end > crash.time) return bystanders.push_back(attempt.test.uid);
    lines.push_back({"ENDED", end, attempt.test.uid, state_of(attempt.outcome)});
  };
  for (const Result& result : run.results) {
    if (result.test.is_phase) continue;
    std::ranges::for_each(result.evidence().earlier_attempts, add_attempt);
    add_attempt(result);
  }
  for (const auto& [host, test] : running_) {
    if (add_start(test, host, test.start)) bystanders.push_back(test.uid);
  }
  if (crash.is_in_test) lines.push_back({"STARTED", blamed.start, blamed.uid, blamed.name});
  std::ranges::stable_sort(lines, {}, &Line::time);

  output << "\xef\xbb\xbf"
            R"(# MTP CrashDump test sequence v1 )"
            R"((format: <event>\t<isoTimestamp>\t<uid>\t<displayName-or-state>))"
            "\n";
  for (const Line& line : lines) {
    output << line.event << "\t" << Timestamp{line.time} << "\t" << field(line.uid) << "\t"
           << field(line.detail) << "\n";
  }
  if (bystanders.empty()) return;
  for (const std::string_view uid : bystanders) {
    output << "# In flight in another host: " << field(uid) << "\n";
  }
  output << "# Crashed: " << field(blamed.uid) << "\n";
}

}  // namespace proctor::crashdump
