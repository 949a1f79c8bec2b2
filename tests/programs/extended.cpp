// An extension such as a user would write, with an option for each extension point.
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <proctor/extension.hpp>
#include <proctor/output.hpp>

#include "generated.hpp"

namespace {

using namespace proctor;

constexpr Option tally{.name = "tally", .help = "Write a report.", .takes = Takes::path};
constexpr Option excuse{.name = "excuse", .help = "Excuse this test.", .takes = Takes::text};
constexpr Option wrap{
    .name = "wrap", .help = "Start hosts with this program.", .takes = Takes::text};
constexpr Option one_by_one{.name = "one-by-one", .help = "A host for each test, last first."};
constexpr Option broken{.name = "broken", .help = "Add an observer that throws."};

struct Tally : Report {
  void write(const Run& run, Output& output) override {
    for (const Result& result : run.facts().results) {
      output << result.test.uid << " host " << result.host << "\n";
    }
  }
};

struct Excuse : Policy {
  explicit Excuse(std::string_view excused) : uid{excused} {}
  Judgement judge(const Result& result) override {
    return result.test.uid == uid ? Judgement{.label = "known", .excused = true} : Judgement{};
  }
  std::string uid;
};

struct Wrap : Launcher {
  explicit Wrap(std::string_view wrapper) : program{wrapper} {}
  std::unique_ptr<HostProcess> launch(const HostCommand& command) override {
    HostCommand wrapped = command;
    wrapped.program = program;
    wrapped.arguments = {program,         "-u",
                         "PROCTOR_HOST",  "WRAPPED=yes",
                         command.program, "--proctor-host=" + command.directory.string()};
    return start_process(wrapped);
  }
  std::string program;
};

struct OneByOne : Driver {
  void drive(Session& session) override {
    for (auto tests = session.list(); !tests.empty(); tests.pop_back()) {
      session.execute({tests.back().uid});
    }
  }
};

struct Broken : Observer {
  void on(const Event& event, Run& /*run*/) override {
    if (std::holds_alternative<ResultAdded>(event)) throw std::runtime_error{"observer broke"};
  }
};

void attach(Setup& setup, const Settings& settings) {
  if (settings.has(tally)) setup.report(settings.text(tally), std::make_unique<Tally>());
  if (settings.has(excuse)) setup.judge(std::make_unique<Excuse>(settings.text(excuse)));
  if (settings.has(wrap)) setup.launch(std::make_unique<Wrap>(settings.text(wrap)));
  if (settings.boolean(one_by_one)) setup.drive(std::make_unique<OneByOne>());
  if (settings.boolean(broken)) setup.observe(std::make_unique<Broken>());
}

constexpr const Option* options[] = {&tally, &excuse, &wrap, &one_by_one, &broken};
constexpr Extension extension{.name = "own",
                              .version = "1.0",
                              .description = "The program's own extension",
                              .attach = attach,
                              .options = options,
                              .option_count = std::size(options)};

}  // namespace

PROCTOR_EXTENSION(own, extension);

TEST(Own, Passes) { std::printf("wrapped: %s", variable("WRAPPED").data()); }

TEST(Own, Fails) {
  if (variable("CRASH") == "kill") std::raise(SIGKILL);
  if (!variable("CRASH").empty()) std::abort();
  FAIL();
}
