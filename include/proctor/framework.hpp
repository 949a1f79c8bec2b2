#pragma once

// The Framework extension point. Only views, pointers and plain structs cross it and nothing
// throws, so an adapter can be compiled with whatever settings the tests use.

#include <cstddef>
#include <cstdint>
#include <proctor/builder.hpp>
#include <string_view>

#define PROCTOR_SPELL_TOKEN(token) #token
#define PROCTOR_SPELL(macro) PROCTOR_SPELL_TOKEN(macro)
#if defined(__clang__)
#define PROCTOR_COMPILER "clang" PROCTOR_SPELL(__clang_major__)
#elif defined(__GNUC__)
#define PROCTOR_COMPILER "gcc" PROCTOR_SPELL(__GNUC__)
#else
#define PROCTOR_COMPILER "unknown"
#endif

namespace proctor {

/// What an argument does for the framework.
enum class Role : std::uint8_t {
  none,  ///< It is not the framework's.
  adjusts,
  orders,
  selects,
  enables,  ///< Selects, and may be why a test runs at all. A command to run one again keeps it.
  sums_up,  ///< Reports on, repeats or counts over the whole run.
  breaks,   ///< Stops for a debugger.
  describes,
};

struct Claim {
  Role role = Role::none;
  bool takes_next = false;  ///< The next argument is its value.
};
using ClaimFunction = Claim (*)(std::string_view argument) noexcept;

/// What the framework's own flags and variables ask for. Views stay valid for the process's life.
struct Request {
  enum class Kind : std::uint8_t {
    run,
    run_in_one_process,  ///< Such as breaking at a failure.
    describe,            ///< The framework's help or listing: no host, no report.
    internal,            ///< The framework started this process itself; Proctor stands aside.
  };
  Kind kind = Kind::run;
  std::string_view error{};      ///< One line about a mistake in those flags.
  std::string_view selection{};  ///< Differs between filters and shards; empty for all tests.
  /// If the order of the tests depends on `Host::seed`: the flag that sets it, up to its value.
  std::string_view seed_flag{};
  /// For a console that Proctor draws in the framework's place.
  struct Look {
    bool is_brief = false;
    bool shows_times = true;
    bool wants_colour = true;  ///< On a terminal.
    bool forces_colour = false;
    bool is_googletest = false;  ///< Otherwise it looks like the platform dialect's.
  } look{};
  /// A flag that works only if one host runs all tests in the framework's own loop.
  std::string_view one_host_flag{};
  /// For the framework dialect, where no host's own exit code can stand for the run.
  struct ExitCodes {
    int failed = 1;
    int none_ran = 0;
    int all_skipped = 0;
  } exit_codes{};
};

struct Framework {
  std::string_view name{};
  std::string_view compiler{};    ///< Pass `PROCTOR_COMPILER`.
  bool prefix_only = false;       ///< Only `--proctor-NAME` options are Proctor's.
  ClaimFunction claim = nullptr;  ///< May be called before static initialisers.
  /// Reads the arguments after the program's name. May be called before static initialisers.
  Request (*inspect)(const char* const* arguments, std::size_t count) noexcept = nullptr;
  const Extension* extension = nullptr;  ///< The adapter's part in the controller, if any.
  bool needs_separator = false;          ///< The program's own arguments must follow `--`.
};

struct Trait {
  std::string_view key{};
  std::string_view value{};
};

/// A test. Its uid is `suite.name`, or the name alone if the suite is empty.
struct TestCase {
  std::string_view suite{};
  std::string_view name{};
  std::string_view file{};
  int line = 0;
  const Trait* traits = nullptr;
  std::size_t trait_count = 0;
};

/// What a controller must know to hand out a test.
struct Offer {
  bool shares_fixture = false;  ///< Its suite has a set-up or tear-down of its own.
  bool is_disabled = false;     ///< It will only be reported as skipped.
};

/// What the framework's flags ask of the whole run.
struct Terms {
  int rounds = 1;  ///< Negative for ever.
  bool stops_at_failure = false;
  /// Makes a check that the framework does at exit fail, such as that for leaked mocks. Tests get
  /// forked processes only if that check still works there. Null if there is none.
  void (*fail_check_at_exit)() = nullptr;
};

/// Tests to run, by their places among the selected ones. Valid until the next is asked for.
struct Assignment {
  const std::uint32_t* tests = nullptr;
  std::size_t count = 0;
};

/// The reason to give for a test that is skipped because the run stops at its first failure.
inline constexpr std::string_view after_failure_reason =
    "An earlier test failed, and the run stops at a failure.";

/// How to start the reason for a test that is skipped because another has not passed. Once retries
/// have cleared every failure, it runs.
inline constexpr std::string_view dependency_reason = "A test that it needs has not passed: ";

enum class Ending : std::uint8_t { passed, skipped, failed };

/// An adapter's link to the controller. Any thread may call it. In a forked copy of the host, and
/// when Proctor stands aside, it records nothing.
class Host {
 public:
  struct State;
  explicit Host(State& state) noexcept : state_{&state} {}

  /// False when Proctor stands aside, and in a forked copy of the host.
  [[nodiscard]] bool is_recording() const noexcept;
  /// The framework should print as it does under its own `main`.
  [[nodiscard]] bool shows_framework_console() const noexcept;
  /// If anything has failed, leave out the console's summary: a retry may change the verdict.
  [[nodiscard]] bool withholds_failed_summary() const noexcept;
  /// The standard streams lead to the controller: flush any buffer of yours before each event.
  [[nodiscard]] bool is_captured() const noexcept;
  /// Standard output is captured, but ends up on a terminal.
  [[nodiscard]] bool is_relayed_to_terminal() const noexcept;
  /// The controller wants each test passed to `list`, and none run.
  [[nodiscard]] bool lists_only() const noexcept;
  /// False if `selects` and `is_in_shard` are true for every test.
  [[nodiscard]] bool has_selection() const noexcept;
  /// The selection names each of its tests.
  [[nodiscard]] bool selects_by_uid() const noexcept;
  /// Ask about every test, then call `selection_is_valid`.
  [[nodiscard]] bool selects(const TestCase& test) noexcept;
  [[nodiscard]] bool is_in_shard(const TestCase& test) noexcept;
  /// False if a uid matched no test. The controller has been told; run nothing.
  [[nodiscard]] bool selection_is_valid() noexcept;
  /// Enough tests have failed. Start no more, but tear down as usual.
  [[nodiscard]] bool should_stop() const noexcept;

  /// No host has run tests before. Only this one says what holds for the whole run.
  [[nodiscard]] bool is_first() const noexcept;
  /// From 1 to 99999, and the same in every host of a run, so that they shuffle alike.
  [[nodiscard]] int seed() const noexcept;

  /// Instead of running the framework's loop: `offer` each selected test if `wants_offers`, then
  /// run what `await_assignment` returns until that is empty. Write no report of the framework's.
  [[nodiscard]] bool takes_assignments() const noexcept;
  [[nodiscard]] bool wants_offers() const noexcept;
  void offer(const TestCase& test, Offer offer) noexcept;
  /// Make the first call before anything is set up: it may return in forked copies.
  [[nodiscard]] Assignment await_assignment(const Terms& terms) noexcept;
  /// Ask once before each assigned test. If false, the rest has gone to another host.
  [[nodiscard]] bool may_start() noexcept;
  /// This process was forked for one assignment. End it with `exit(finish(code))`.
  [[nodiscard]] bool is_isolated_copy() const noexcept;

  /// Has `witness` called when the process crashes, once the controller has examined it, perhaps in
  /// a signal handler. `signal` is 0 for a sanitizer's report.
  void at_crash(void (*witness)(int signal) noexcept) noexcept;

  /// Tells the user something about the run.
  void inform(std::string_view text) noexcept;
  void list(const TestCase& test) noexcept;
  /// Announces `count` more results to come. A shard may be empty if the others are not.
  void plan(std::size_t count, std::size_t in_other_shards = 0) noexcept;
  /// The framework will write its own report to `path`.
  void plan_report(std::string_view format, std::string_view path) noexcept;
  /// Until the next test or phase, a failure or a crash is blamed on `name`. `suite` may be empty.
  void enter_phase(std::string_view suite, std::string_view name) noexcept;
  void start_test(const TestCase& test) noexcept;
  void fail(std::string_view message, std::string_view file, int line) noexcept;
  void skip(std::string_view reason) noexcept;
  /// A later value replaces an earlier one of the same key.
  void record_property(std::string_view key, std::string_view value) noexcept;
  /// The same for a suite, or for the whole run if `suite` is empty.
  void record_group_property(std::string_view suite, std::string_view key,
                             std::string_view value) noexcept;
  void end_test(Ending ending) noexcept;
  /// Adds a failure to the test that has just ended, if no test has started since.
  void fail_ended_test(std::string_view message, std::string_view file, int line) noexcept;
  /// The user's arguments cannot be run; `message` is one line.
  void refuse(std::string_view message) noexcept;
  /// Ends the run. Takes the framework's exit code and returns the one for `main`.
  [[nodiscard]] int finish(int exit_code) noexcept;

 private:
  State* state_;
};

/// Splits off the controller, and returns only in hosts, with Proctor's options removed from
/// `argc` and `argv`. Later calls return the same host. `parsed` holds the arguments that the
/// framework has already taken out of `argv`, if any, and ends with a null pointer.
[[nodiscard]] Host& become_host(const Builder& builder, const Framework& framework, int& argc,
                                char**& argv, const char* const* parsed = nullptr) noexcept;

/// For a ready-made `main` to call ahead of the program's static initialisers, from a function
/// marked `[[gnu::constructor(102)]]`. Where it is safe, the controller splits off here already.
void become_host_early(const Framework& framework, int argc, char** argv) noexcept;

/// Call from a static initialiser of the adapter. An isolated copy's `exit` stops at this point, so
/// that it leaves alone the tests' static objects, which the next copy needs.
void place_exit_fence() noexcept;

}  // namespace proctor
