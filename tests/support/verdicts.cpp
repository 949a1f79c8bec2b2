#include "support/verdicts.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "support/trx.hpp"

namespace support {

Verdicts verdicts_on_console(const Finished& run) {
  constexpr std::string_view started = "[ RUN      ] ";
  constexpr std::pair<const char*, const char*> endings[] = {{"[       OK ] ", "Passed "},
                                                             {"[  FAILED  ] ", "Failed "},
                                                             {"[  SKIPPED ] ", "NotExecuted "}};
  Verdicts verdicts;
  std::string running;
  std::istringstream lines{run.out};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(started)) running = line.substr(started.size());
    for (const auto& [marker, outcome] : endings) {
      if (running.empty() || line.find(marker + running) == std::string::npos) continue;
      verdicts.push_back(outcome + std::exchange(running, {}));
    }
  }
  return verdicts;
}

Verdicts verdicts_in_report(const Finished& run, const Verdicts& console) {
  Verdicts verdicts;
  for (const TrxResult& result : Trx{run}.results) {
    std::string verdict = result.outcome + " " + result.name;
    const bool has_started =
        result.outcome != "NotExecuted" || std::ranges::count(console, verdict) > 0;
    if (has_started && result.name.find(' ') == std::string::npos) verdicts.push_back(verdict);
  }
  return verdicts;
}

}  // namespace support
