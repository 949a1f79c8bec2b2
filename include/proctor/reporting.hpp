// What the report formats have in common, so that they all say the same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <proctor/guid.hpp>
#include <proctor/run.hpp>
#include <proctor/version.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {
inline namespace PROCTOR_ABI {

/// As the enumerator is spelt, such as `timed_out`.
[[nodiscard]] std::string_view name_of(Outcome outcome);
[[nodiscard]] std::string_view name_of(Severity severity);

/// A result's labels, then its failures or the reason that it was skipped.
[[nodiscard]] std::string message_of(const Result& result);

/// Whether the run failed, has not finished, or ends with an error for another reason.
[[nodiscard]] bool has_failed(const RunFacts& facts);

/// The run's notes, with those that a report adds: that the run is incomplete, which tests were
/// flaky, and an exit code other than 0.
[[nodiscard]] std::vector<Note> notes_for_report(const RunFacts& facts);

/// The facts for which formats have no place of their own, as far as the run has them: `run-id`,
/// `start`, `finish`, `user`, `configuration`, `shard` (`2/4`), `ci-branch` (`?` if it is not
/// known), `pull-request`, `incomplete` (the reason),
/// `not-run`, `flaky`, `verdict` (the `ExitCode`) and `exit-code`.
[[nodiscard]] std::vector<Property> properties_of(const RunFacts& facts);
/// `executable` (the path), `executable-name`, `framework`, `compiler`, `architecture` and
/// `build-id`.
[[nodiscard]] std::vector<Property> properties_of(const Executable& executable);

/// For each key, the index of the first that is equal to it. Keys must be well mixed.
[[nodiscard]] std::vector<std::uint32_t> first_occurrences(const std::vector<std::uint64_t>& keys);

struct TestIds {
  std::vector<Guid> ids{};       ///< One for each result.
  std::vector<bool> repeated{};  ///< Whether an earlier result is of the same test.
};
/// A test's id is `Guid::of_test`, unless a test of another executable took that first.
/// `known` may hold `Guid::of_test` of the first results.
[[nodiscard]] TestIds identify_tests(const RunFacts& facts, std::vector<Guid> known = {});

/// `text` if it has at most `limit` bytes, or else its start and its end as plain text.
[[nodiscard]] std::string fitted_text(std::string text, std::size_t limit);
/// `name` if it has at most `limit` bytes, or else its start and a hash that keeps it distinct.
[[nodiscard]] std::string fitted_name(std::string_view name, std::size_t limit);
/// At most `limit` bytes of UTF-8 from the start of `text`, ending with a whole character.
[[nodiscard]] std::string_view start_of(std::string_view text, std::size_t limit);

[[nodiscard]] std::string base64(std::string_view bytes);

/// `name` with `addition` before its extension, shortened to what file systems accept.
[[nodiscard]] std::filesystem::path file_name_with(const std::filesystem::path& name,
                                                   std::string_view addition);
/// The way from `directory` to `file`, which holds when both are moved together.
[[nodiscard]] std::string relative_reference(const std::filesystem::path& file,
                                             const std::filesystem::path& directory);
/// A media type, by the file's extension.
[[nodiscard]] std::string_view content_type(const std::filesystem::path& file);

/// Readers of reports want a class, so a test outside any suite is filed under its executable.
[[nodiscard]] inline std::string_view class_of(const Test& test) {
  return test.suite.empty() ? test.executable->name : test.suite;
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
