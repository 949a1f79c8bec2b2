// staged_report SCENE FOLDER writes FOLDER/report.html for a run that is made up, so that its times
// are exact and its size costs nothing. The files in FOLDER are attached to a failed test.
#include <proctor/output.hpp>
#include <set>
#include <string>

#include "html/document.hpp"
#include "state/run_state.hpp"

namespace proctor {
namespace {

using namespace std::literals;

class Stage {
 public:
  explicit Stage(std::filesystem::path folder) : folder_{std::move(folder)} {
    run_.require(Need::results);
  }

  void everything() {
    Result failed = result("Chart", "Draws", Outcome::failed, 1, 0ms, 300ms);
    Evidence& evidence = failed.edit_evidence();
    evidence.failures = {{"pixels differ", folder_ / "secret.txt", 1}};
    evidence.labels = {"REGRESSION"};
    const TimePoint start = run_.facts().start;
    evidence.past.runs = {{start - 48h, 150ms, PastOutcome::failed}, {start - 1h, 75ms}};
    for (const auto& file : std::set(std::filesystem::directory_iterator{folder_}, {})) {
      evidence.attachments.push_back({.path = file});
    }
    evidence.attachments.push_back({.path = folder_ / "gone.log"});
    run_.add_result(std::move(failed));

    Result first = result("Net", "Connects", Outcome::failed, 2, 0ms, 100ms);
    first.edit_evidence().failures = {{"connection refused"}};
    run_.add_result(std::move(first));
    run_.add_attempt(1, result("Net", "Connects", Outcome::passed, 3, 110ms, 50ms));

    Result hung = result("Net", "Closes", Outcome::timed_out, 4, 170ms, 830ms);
    hung.edit_evidence().failures = {{"ran for longer than 830 ms"}};
    hung.edit_evidence().stack = {{.function = "poll", .module = "libc.so.6", .offset = 0xabc}};
    run_.add_result(std::move(hung));

    Result undefined = result("Chart", "Draws", Outcome::passed, 1, 400ms, 200ms);
    undefined.test.executable = &run_.facts().executables.back();
    undefined.test.traits = {{"Area", "graphics"}};
    undefined.edit_evidence().sanitizer_reports = {{"signed integer overflow"}};
    run_.add_result(std::move(undefined));

    for (int attempt = 0; attempt < 2; ++attempt) {
      run_.add_note(Severity::warning, "a dump was not written");
    }
    run_.add_artifact({.path = folder_ / "secret.txt", .description = "Server log"});
    run_.add_output_outside_tests("starting the server\n");
  }

  /// Far more text than a page holds, and then a crash.
  void flood() {
    const StoredText output = run_.texts().add(std::string(100'000, 'o'));
    for (int index = 0; index < 2000; ++index) {
      Result failed =
          result("Flood", std::to_string(index), Outcome::failed, index + 1, index * 1ms, 3ms);
      failed.edit_evidence().failures.resize(index == 0 ? 1000 : 1, {std::string(40'000, 'm')});
      failed.edit_evidence().standard_output = output;
      run_.add_result(std::move(failed));
    }
    Result crash = result("Flood", "Crashes", Outcome::errored, 2001, 2000ms, 3ms);
    crash.edit_evidence().standard_error = run_.texts().add("last words");
    run_.add_result(std::move(crash));
  }

  void write() {
    run_.close();
    run_.set_verdict({ExitCode::tests_failed, 2});
    replace_file(folder_ / "report.html",
                 [&](Output& output) { html::Document{folder_}.write(run_, output); });
  }

 private:
  Result result(std::string_view suite, const std::string& name, Outcome outcome, int host,
                Duration start, Duration duration) {
    Result made;
    made.test = {.executable = &run_.facts().executables.front(),
                 .uid = std::string{suite} + "." + name,
                 .suite = suite,
                 .name = name};
    made.outcome = outcome;
    made.host = host;
    made.start = run_.facts().start + start;
    made.duration = duration;
    return made;
  }

  std::filesystem::path folder_;
  RunState run_{{.start = current_time() - 3s,
                 .configuration = "asan",
                 .shard = Shard{2, 4},
                 .executables = {{.name = "client"}, {.name = "server"}}}};
};

}  // namespace
}  // namespace proctor

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) {
  if (argc != 3) return 1;
  proctor::Stage stage{argv[2]};
  if (std::string_view{argv[1]} == "flood") {
    stage.flood();
  } else {
    stage.everything();
  }
  stage.write();
}
