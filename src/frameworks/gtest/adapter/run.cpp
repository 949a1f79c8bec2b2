#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <proctor/gtest.hpp>
#include <string>
#include <vector>

#include "entry.hpp"
#include "listener.hpp"
#include "own_report.hpp"
#include "support.hpp"

namespace proctor::gtest {
namespace {

/// Set by `init`, and kept for the life of the process.
struct Entry {
  Host* host = nullptr;
  int* argc = nullptr;
  char*** argv = nullptr;
  Listener* listener = nullptr;
  bool is_running = false;
  bool has_ready_made_main = false;
  /// Taken from GoogleTest but not deleted, because the program may hold pointers to them.
  testing::TestEventListener* volatile released_printer = nullptr;
  testing::TestEventListener* volatile released_report = nullptr;
};
Entry entry;

void pass_on_colour_choice() {
  const char* const terminal = std::getenv("TERM");
  const bool has_colours =
      terminal != nullptr && *terminal != '\0' && std::string_view{terminal} != "dumb";
  if (entry.host->is_relayed_to_terminal() && has_colours && testing::GTEST_FLAG(color) == "auto") {
    testing::GTEST_FLAG(color) = "yes";
  }
}

void send_properties_at_exit() {
  if (entry.is_running) entry.listener->send_new_properties();
}

void adapt_listeners() {
  Host& host = *entry.host;
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  if (!host.shows_framework_console() && listeners.default_result_printer() != nullptr) {
    entry.released_printer = listeners.Release(listeners.default_result_printer());
  }
  if (host.lists_only()) {
    entry.released_report = listeners.Release(listeners.default_xml_generator());
    // GoogleTest then selects as for a run, and sets nothing up.
    testing::GTEST_FLAG(repeat) = 0;
  }
  // A program may call `run` again, with more listeners. Ours stays the last.
  if (entry.listener == nullptr) {
    entry.listener = new Listener{host};
    // These run before GoogleTest's own objects, which are older, are destroyed.
    std::atexit(send_properties_at_exit);
    std::at_quick_exit(send_properties_at_exit);
  }
  listeners.Release(entry.listener);
  listeners.Append(entry.listener);
}

/// Why GoogleTest returned without starting, if it was not asked to.
std::string complaint_about_flags() {
  if (testing::GTEST_FLAG(list_tests)) return {};
  std::string unknown;
  for (int index = 1; index < *entry.argc; ++index) {
    const std::string_view argument = (*entry.argv)[index];
    if (argument == "--help") return {};
    if (unknown.empty() && owns_argument(argument)) unknown = argument;
  }
  if (unknown.empty())
    return "GoogleTest ran no test, because it did not understand one of its flags";
  return "this version of GoogleTest does not understand '" + unknown + "'";
}

}  // namespace

const Framework& framework() noexcept {
  static const Framework googletest{"googletest",   PROCTOR_COMPILER,  PROCTOR_PREFIX_ONLY != 0,
                                    claim_argument, inspect_arguments, report_extension()};
  return googletest;
}

void announce_main(const char* file_name) {
  entry.has_ready_made_main = true;
  if (entry.host->shows_framework_console()) std::printf("Running main() from %s\n", file_name);
}

void init(const Builder& builder, int& argc, char**& argv) {
  const auto given = testing::internal::GetArgvs();
  std::vector<const char*> parsed;
  for (std::size_t index = 1; index < given.size(); ++index) parsed.push_back(given[index].c_str());
  parsed.push_back(nullptr);
  entry.host = &become_host(builder, framework(), argc, argv, parsed.data());
  entry.argc = &argc;
  entry.argv = &argv;
}

void init(int& argc, char**& argv) {
  Builder builder;
  add_self_registered_extensions(builder);
  init(builder, argc, argv);
}

int run() {
  if (entry.host == nullptr) {
    std::fputs("proctor: call proctor::gtest::init(argc, argv) before run()\n", stderr);
    return EXIT_FAILURE;
  }
  Host& host = *entry.host;
  testing::InitGoogleTest(entry.argc, *entry.argv);
  if (!host.is_recording()) return host.finish(RUN_ALL_TESTS());

  pass_on_colour_choice();
  adapt_listeners();
  if (testing::GTEST_FLAG(shuffle) && testing::GTEST_FLAG(random_seed) == 0) {
    testing::GTEST_FLAG(random_seed) = host.seed();
  }
  // The first host to end would remove the file, and the controller notices an early exit anyway.
  if (host.takes_assignments()) ::unsetenv("TEST_PREMATURE_EXIT_FILE");
  entry.listener->prepare(entry.has_ready_made_main);
  entry.is_running = true;
  int exit_code = RUN_ALL_TESTS();
  entry.is_running = false;
  hold_back_own_report(/*is_still_needed=*/!entry.has_ready_made_main);
  if (exit_code == 0 && !entry.listener->has_started()) {
    if (const std::string complaint = complaint_about_flags(); !complaint.empty()) {
      host.refuse(complaint);
      exit_code = EXIT_FAILURE;
    }
  }
  return host.finish(exit_code);
}

int run(const Builder& builder, int argc, char** argv) {
  init(builder, argc, argv);
  return run();
}

int run(int argc, char** argv) {
  init(argc, argv);
  return run();
}

}  // namespace proctor::gtest
