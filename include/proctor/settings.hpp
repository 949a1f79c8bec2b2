#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <proctor/options.hpp>
#include <proctor/version.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

/// Whose conventions hold for the console and the exit code.
enum class Dialect : std::uint8_t { platform, framework };

/// What gets a fresh process.
enum class Isolation : std::uint8_t { none, suite, test };

/// An entry of `tests` in a config file.
struct TestRule {
  std::string match{};  ///< Patterns as in `--gtest_filter`.
  std::optional<std::chrono::milliseconds> timeout{};
  std::optional<int> retries{};
  std::optional<Isolation> isolation{};
  std::optional<std::vector<std::string>> locks{};
  std::optional<bool> exclusive{};
};

/// The options in force, already validated. Each accessor falls back to `Option::fallback`.
class Settings {
 public:
  struct State;
  explicit Settings(std::shared_ptr<const State> state) : state_{std::move(state)} {}

  /// Whether the command line, the environment or a config file gives the option.
  [[nodiscard]] bool has(const Option& option) const;
  [[nodiscard]] bool boolean(const Option& option) const;
  /// A choice is spelt as in `Option::choices`; a path is absolute. Empty without a value.
  [[nodiscard]] std::string_view text(const Option& option) const;
  [[nodiscard]] const std::vector<std::string>& texts(const Option& option) const;
  [[nodiscard]] std::optional<std::int64_t> integer(const Option& option) const;
  [[nodiscard]] std::optional<double> number(const Option& option) const;
  [[nodiscard]] std::optional<std::chrono::milliseconds> duration(const Option& option) const;

  /// Later ones win.
  [[nodiscard]] const std::vector<TestRule>& test_rules() const;
  /// The rules that match `uid`, as one. What it leaves unset is up to the options.
  [[nodiscard]] TestRule rule_for(std::string_view uid) const;

  [[nodiscard]] Dialect dialect() const;
  /// Absolute. It is created when something is first written there.
  [[nodiscard]] const std::filesystem::path& results_directory() const;
  /// Where a report goes. A default name gains the configuration, and a suffix that keeps a
  /// filtered or sharded launch apart from the others.
  [[nodiscard]] std::filesystem::path report_path(const Option& file_name) const;
  /// Expands the placeholders of `pattern`, with `pid` for `{pid}`, makes its last segment safe
  /// and places it in the results directory.
  [[nodiscard]] std::filesystem::path result_path(std::string_view pattern, int pid) const;

  [[nodiscard]] const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;
};

/// Whether all of `text` matches, where `*` is any text and `?` any byte.
[[nodiscard]] bool matches_pattern(std::string_view pattern, std::string_view text);

/// A file that a person wrote, as UTF-8 without a byte order mark. Throws `std::runtime_error`,
/// naming the file and the cause.
[[nodiscard]] std::string read_settings_file(const std::filesystem::path& path);

/// Replaces the characters that some file system refuses, and avoids Windows device names.
[[nodiscard]] std::string safe_file_name(std::string_view name);

}  // namespace PROCTOR_ABI
}  // namespace proctor
