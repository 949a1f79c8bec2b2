#pragma once

#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "support/command.hpp"

namespace support {

/// tests/programs/crowd.cpp with `script`, and a temporary directory of its own, `tmp`.
inline Program crowd(const std::string& script, std::string_view variant = "crowd") {
  Program program{variant};
  std::filesystem::create_directory(program.scratch() / "tmp");
  program.env("SCRIPT", script).env("TMPDIR", program.scratch() / "tmp");
  return program;
}

/// `Suite.T0=action Suite.T1=action ...`
inline std::string tests_of(const std::string& suite, int count, const std::string& action = {}) {
  std::string script;
  for (int index = 0; index < count; ++index) {
    script.append(suite).append(".T" + std::to_string(index) + "=").append(action).append(" ");
  }
  return script;
}

struct LoggedStep {
  std::string event;
  std::string name;
  int pid = 0;
  std::string slot;
  std::string temporary_directory;
};

/// The lines of its log; all of them if `event` is empty.
inline std::vector<LoggedStep> logged(const Scratch& scratch, std::string_view event = {}) {
  std::istringstream log{exists(scratch / "log") ? read_file(scratch / "log") : ""};
  std::vector<LoggedStep> steps;
  for (LoggedStep step;
       log >> step.event >> step.name >> step.pid >> step.slot >> step.temporary_directory;) {
    step.slot.pop_back();
    step.temporary_directory.pop_back();
    if (event.empty() || step.event == event) steps.push_back(step);
  }
  return steps;
}

template <class Value>
std::set<Value> distinct(const std::vector<LoggedStep>& steps, Value LoggedStep::*field) {
  std::set<Value> values;
  for (const LoggedStep& step : steps) values.insert(step.*field);
  return values;
}

}  // namespace support
