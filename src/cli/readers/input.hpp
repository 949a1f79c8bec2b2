#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <proctor/run.hpp>
#include <string>
#include <string_view>

#include "state/run_state.hpp"

namespace proctor::cli {

/// From the one that keeps least of a run to the one that keeps most.
enum class Format : std::uint8_t { googletest, junit, trx, ctrf };

/// Starts the note by which a report says that it is a merge.
inline constexpr std::string_view merge_note = "Merged from ";

/// One report, as read. It has at least one executable, and a failed result if it shows a failure.
struct Input {
  Input() = default;
  Input(Input&&) = default;
  Input& operator=(Input&&) = default;

  std::filesystem::path path;
  Format format = Format::junit;
  bool is_own = false;  ///< Proctor wrote it, so `facts.id` belongs to this run alone.
  /// Without counts or a verdict. Attachments are as the report spells them, and not to be trusted.
  RunFacts facts;
  std::size_t not_run = 0;
  bool is_dated = true;  ///< If not, its times are that of the file.

  [[nodiscard]] bool is_merged() const;
};

/// Of the run, of its results and of their attempts.
void for_each_attachment_list(RunFacts& facts,
                              const std::function<void(std::vector<Artifact>&)>& visit);

/// Reads a TRX, JUnit, CTRF or GoogleTest XML file, whatever its name. The results' views and
/// output are kept by `store`. Throws `InputError` or `std::system_error`.
[[nodiscard]] Input read_input(const std::filesystem::path& path, RunState& store);

/// Also for its earlier attempts.
void set_executable(Result& result, const Executable* executable);

/// A failed result that belongs to no test.
[[nodiscard]] Result failed_phase(const Executable& executable, std::string_view name,
                                  std::string message, TimePoint time, RunState& store);

}  // namespace proctor::cli
