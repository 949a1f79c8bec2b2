#include <proctor/output.hpp>
#include <stdexcept>

#include "os/file.hpp"
#include "settings/core_options.hpp"
#include "terminal/notes.hpp"
#include "terminal/reporters.hpp"
#include "terminal/result_text.hpp"
#include "terminal/summary.hpp"

namespace proctor {
namespace {

void write_json(Output& output, const Test& test) {
  output << "\n    {\n      \"uid\": " << JsonString{test.uid}
         << ",\n      \"displayName\": " << JsonString{test.name}
         << ",\n      \"type\": {\n        \"assemblyFullName\": "
         << JsonString{test.executable->name}
         << ",\n        \"typeName\": " << JsonString{test.suite}
         << ",\n        \"methodName\": " << JsonString{test.name}
         << ",\n        \"methodArity\": 0,\n        \"returnTypeFullName\": \"void\","
            "\n        \"parameterTypeFullNames\": []\n      }";
  if (!test.file.empty()) {
    output << ",\n      \"location\": {\n        \"file\": " << JsonString{test.file}
           << ",\n        \"lineStart\": " << test.line << ",\n        \"lineEnd\": " << test.line
           << "\n      }";
  }
  std::string_view opening = ",\n      \"traits\": [";
  for (const Property& trait : test.traits) {
    output << std::exchange(opening, ",")
           << "\n        {\n          \"key\": " << JsonString{trait.key}
           << ",\n          \"value\": " << JsonString{trait.value} << "\n        }";
  }
  output << (test.traits.empty() ? "\n    }" : "\n      ]\n    }");
}

bool is_whole(const RunFacts& facts) {
  const ExitCode code = facts.verdict ? facts.verdict->code : ExitCode::failure;
  return facts.incomplete.empty() &&
         (code == ExitCode::no_tests || (code == ExitCode::success && facts.counts.failed == 0));
}

class ListReporter final : public Observer {
 public:
  ListReporter(Console& console, const Settings& settings)
      : console_{console},
        is_json_{settings.text(options::list_tests) == "json"},
        path_{settings.text(options::list_tests_output)},
        // Emptied now, so that an earlier list cannot pass for this one.
        file_{path_.empty() ? os::Fd{} : os::open_to_overwrite(path_, /*waits_for_reader=*/true)},
        output_{[this](std::string_view bytes) { deliver(bytes); }} {
    if (is_json_) output_ << "{\n  \"schemaVersion\": 1,\n  \"tests\": [";
  }

  void on(const Event& event, Run& run) override {
    try {
      handle(event, run);
    } catch (const std::exception& error) {
      // An observer that throws is dropped, and a listing has no other to print the cause.
      print_problem(console_, Severity::error, error.what());
      throw;
    }
  }

 private:
  void handle(const Event& event, Run& run) {
    if (const auto* listed = std::get_if<TestListed>(&event)) {
      list(listed->test);
    } else if (std::holds_alternative<RunStarted>(event)) {
      run.require(Need::output);
    } else if (const auto* added = std::get_if<ResultAdded>(&event)) {
      Page page;
      write_result(page, added->result, run, {});
      console_.print_error(page.text());
    } else if (const auto* noted = std::get_if<NoteAdded>(&event)) {
      const Note& note = noted->note;
      if (note.severity != Severity::information) print_problem(console_, note.severity, note.text);
    } else if (std::holds_alternative<RunFinishing>(event)) {
      finish(run);
    }
  }

  void deliver(std::string_view bytes) {
    if (file_) {
      os::write_all(file_.get(), bytes, path_);
    } else {
      console_.print(bytes);
    }
  }

  void list(const Test& test) {
    if (is_json_) {
      write_json(output_ << (count_ == 0 ? "" : ","), test);
    } else {
      line_.clear();
      line_ << "  " << Inline{test.uid} << "\n";
      output_ << line_.text();
    }
    ++count_;
  }

  /// A list that failed stays without its end, so that no reader takes it for the whole.
  void finish(const Run& run) {
    const RunFacts& facts = run.facts();
    Page problems;
    write_output_outside_tests(problems, run, !is_whole(facts));
    if (!facts.incomplete.empty()) {
      problems << "The list is incomplete.\n" << Lines{facts.incomplete, 2};
    }
    console_.print_error(problems.text());
    if (!is_whole(facts)) return;

    if (is_json_) {
      output_ << (count_ == 0 ? "]\n}\n" : "\n  ]\n}\n");
    } else {
      Page summary;
      write_subject(summary << "\nTest discovery summary: found " << count_ << " test(s)", facts);
      summary << "  duration: " << facts.finish - facts.start << "\n";
      output_ << summary.text();
    }
    output_.flush();
    // A reader that has gone away, as after `| head`, has what it wanted.
    if (!file_ && console_.has_lost_text() && !console_.is_closed()) {
      throw std::runtime_error{"cannot write the list to the standard output"};
    }
  }

  Console& console_;
  bool is_json_;
  std::string path_;
  os::Fd file_;
  Output output_;
  Page line_;
  std::size_t count_ = 0;
};

}  // namespace

std::unique_ptr<Observer> make_list_reporter(Console& console, const Settings& settings) {
  return std::make_unique<ListReporter>(console, settings);
}

}  // namespace proctor
