#include "crash_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string>

namespace proctor::crashdump {
namespace {

std::string expand_percent_signs(std::string_view pattern, const RunFacts& run) {
  std::string expanded;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view token = pattern.substr(at, 2);
    if (token == "%p") {
      expanded += "{pid}";
    } else if (token == "%e") {
      expanded += "{pname}";
    } else if (token == "%h") {
      expanded += safe_file_name(run.machine);
    } else if (token == "%t") {
      const auto now = std::chrono::system_clock::now().time_since_epoch();
      expanded += std::to_string(std::chrono::floor<std::chrono::seconds>(now).count());
    } else {
      expanded += pattern[at];
      continue;
    }
    ++at;
  }
  return expanded;
}

CrashPaths paths_beside(const std::filesystem::path& dump) {
  std::string_view stem = dump.native();
  for (const std::string_view ending : {".dmp", "_crash"}) {
    if (stem.ends_with(ending)) stem.remove_suffix(ending.size());
  }
  return {.dump = dump,
          .report = dump.native() + ".crashreport.json",
          .sequence = fmt::format("{}.crash.sequence.log", stem),
          .console = fmt::format("{}.crash.console.log", stem)};
}

void write_frame(const Frame& frame, Output& output) {
  output << fmt::format(R"({{"address": "{:#x}")", frame.address);
  if (!frame.function.empty()) output << R"(, "function": )" << JsonString{frame.function};
  if (!frame.file.empty()) {
    output << R"(, "file": )" << JsonString{frame.file} << R"(, "line": )" << frame.line;
  }
  if (!frame.module.empty()) {
    output << R"(, "module": )" << JsonString{frame.module}
           << fmt::format(R"(, "offset": "{:#x}")", frame.offset);
  }
  output << R"(, "inlined": )" << (frame.inlined ? "true" : "false") << "}";
}

void write_thread(const ThreadStack& thread, Output& output) {
  output << R"({"id": )" << thread.id << R"(, "name": )" << JsonString{thread.name}
         << R"(, "crashed": )" << (thread.crashed ? "true" : "false") << R"(, "frames": [)";
  for (const Frame& frame : thread.frames) {
    write_frame(frame, output << (&frame == thread.frames.data() ? "" : ",") << "\n      ");
  }
  output << "\n    ]}";
}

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

void write_event(std::string_view event, TimePoint time, const Test& test, std::string_view detail,
                 Output& output) {
  output << event << "\t" << Timestamp{time} << "\t" << field(test.uid) << "\t" << field(detail)
         << "\n";
}

}  // namespace

CrashPaths crash_paths(std::string_view pattern, int pid, const Settings& settings,
                       const RunFacts& run) {
  const auto dump = settings.result_path(expand_percent_signs(pattern, run), pid);
  CrashPaths paths = paths_beside(dump);
  const auto is_taken = [&](const Artifact& artifact) {
    return artifact.path == paths.dump || artifact.path == paths.console;
  };
  for (int number = 2; std::ranges::any_of(run.artifacts, is_taken); ++number) {
    paths = paths_beside(dump.parent_path() / fmt::format("{}_{}{}", dump.stem().native(), number,
                                                          dump.extension().native()));
  }
  return paths;
}

void write_crash_report(int pid, const std::vector<ThreadStack>& threads, Output& output) {
  output << "{\n  \"schemaVersion\": 1,\n  \"pid\": " << pid << ",\n  \"threads\": [";
  for (const ThreadStack& thread : threads) {
    write_thread(thread, output << (&thread == threads.data() ? "" : ",") << "\n    ");
  }
  output << "\n  ]\n}\n";
}

void write_sequence_log(const RunFacts& run, const Result& blamed, Output& output) {
  output << "\xef\xbb\xbf"
            R"(# MTP CrashDump test sequence v1 )"
            R"((format: <event>\t<isoTimestamp>\t<uid>\t<displayName-or-state>))"
            "\n";
  for (const Result& result : run.results) {
    if (result.test.is_phase) continue;
    write_event("STARTED", result.start, result.test, result.test.name, output);
    write_event("ENDED", result.start + result.duration, result.test, state_of(result.outcome),
                output);
  }
  if (!blamed.test.is_phase) {
    write_event("STARTED", blamed.start, blamed.test, blamed.test.name, output);
  }
}

void write_crash_message(const Result& blamed, Output& output) {
  const Evidence& evidence = blamed.evidence();
  output << plain_text(fmt::format("{}\n{}\n{}", blamed.test.uid, describe(evidence.failures),
                                   describe(evidence.stack)));
}

}  // namespace proctor::crashdump
