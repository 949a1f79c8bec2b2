#include "crash_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/dumps.hpp>
#include <string>

namespace proctor::crashdump {
namespace {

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

}  // namespace

CrashPaths crash_paths(std::string_view pattern, int pid, const Settings& settings,
                       const RunFacts& run) {
  const auto dump = dump_path(pattern, pid, settings, run);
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

void write_crash_message(const Result& blamed, Output& output) {
  const Evidence& evidence = blamed.evidence();
  output << plain_text(fmt::format("{}\n{}\n{}", blamed.test.uid, describe(evidence.failures),
                                   describe(evidence.stack)));
}

}  // namespace proctor::crashdump
