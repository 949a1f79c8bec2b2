#pragma once

// What every adapter of a framework needs beyond <proctor/framework.hpp>, under the same rules:
// only views, pointers and plain structs cross it, and nothing throws.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <proctor/framework.hpp>
#include <string_view>

namespace proctor {

/// A row in the table of a framework's flags.
struct FrameworkFlag {
  std::string_view names{};  ///< Separated by `|`.
  Role role = Role::adjusts;
  bool takes_value = false;
  const char* variable = nullptr;  ///< An environment variable that stands for it.
};

class FlagTable {
 public:
  template <std::size_t Count>
  constexpr explicit FlagTable(const FrameworkFlag (&flags)[Count]) noexcept
      : begin_{flags}, end_{flags + Count} {}

  [[nodiscard]] const FrameworkFlag* begin() const noexcept { return begin_; }
  [[nodiscard]] const FrameworkFlag* end() const noexcept { return end_; }
  /// Null if no flag has that name.
  [[nodiscard]] const FrameworkFlag* find(std::string_view name) const noexcept;
  /// For `Framework::inspect`: what follows from the roles of the arguments and variables.
  [[nodiscard]] Request inspect(ClaimFunction claim, const char* const* arguments,
                                std::size_t count) const noexcept;

 private:
  const FrameworkFlag* begin_;
  const FrameworkFlag* end_;
};

/// `become_host` with the self-registered extensions.
[[nodiscard]] Host& become_host(const Framework& framework, int& argc, char**& argv) noexcept;

/// Whether a debugger was attached when this was first asked.
[[nodiscard]] bool is_debugged() noexcept;

/// The trait that holds a tag or a label.
inline constexpr std::string_view category_trait = "TestCategory";

/// What the framework's own filters make of a test.
enum class Wish : std::uint8_t {
  run,
  disabled,  ///< Reported as skipped.
  hidden,    ///< Left out, unless it is asked for by its uid.
};

/// A program's tests on their way through one host. It names, selects, lists, plans and offers
/// them, and takes assignments:
///
///     for (each test) roster.want(roster.add(test));
///     roster.select();
///     if (roster.begin()) {
///       while (const auto test = roster.next()) { roster.start(*test); ...; roster.end(ending); }
///       roster.close();
///     }
///     return roster.finish(exit_code);
class Roster {
 public:
  /// Ends the framework's own reports when a signal, such as `SIGSEGV`, is about to end the host.
  using LastWords = void (*)(std::string_view signal);

  explicit Roster(Host& host, LastWords last_words = nullptr) noexcept;
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;
  ~Roster();

  /// Add every test that the program has, wanted or not, so that equal names are told apart in the
  /// same way in every run. Copies `test` and returns its number, counted from 0.
  std::size_t add(const TestCase& test) noexcept;
  /// Call for each test that the framework's own filters let through, in the order to run them.
  void want(std::size_t test, Wish wish = Wish::run, bool shares_fixture = false) noexcept;
  /// Narrows the wanted tests to those that Proctor's options select.
  void select() noexcept;
  /// Whether the test is selected, and not disabled.
  [[nodiscard]] bool runs(std::size_t test) const noexcept;
  /// Selects a wanted test after all, because another needs it.
  void include(std::size_t test) noexcept;

  /// False if this process has nothing to run, and should set nothing up. It may return in forked
  /// copies.
  [[nodiscard]] bool begin(const Terms& terms = {}) noexcept;
  /// The test to run now. A framework may instead use its own loop, over the tests that `runs`,
  /// unless the host takes assignments.
  [[nodiscard]] std::optional<std::size_t> next() noexcept;
  /// The same, but it does not wait for another assignment.
  [[nodiscard]] std::optional<std::size_t> next_at_hand() noexcept;
  /// The most tests that `next_at_hand` will still return.
  [[nodiscard]] std::size_t count_at_hand() const noexcept;

  void start(std::size_t test) noexcept;
  /// For a part of the running test, such as a section or a subcase. Failures name their path.
  void enter_section(std::string_view name) noexcept;
  void leave_section() noexcept;
  /// Any thread may call this. A test that ends as passed all the same expected the failure.
  void fail(std::string_view message, std::string_view file, int line) noexcept;
  void end(Ending ending) noexcept;
  /// Reports a test as skipped, unless this host has started it or it does not run.
  void pass_over(std::size_t test, std::string_view reason) noexcept;
  /// Call after the last test. If a failure kept the framework from some, they are skipped.
  void close() noexcept;
  /// Takes the framework's exit code and returns the one for `main`. An isolated copy ends here.
  [[nodiscard]] int finish(int exit_code) noexcept;

  struct State;

 private:
  State* state_;
};

}  // namespace proctor
