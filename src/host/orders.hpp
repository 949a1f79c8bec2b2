#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace proctor {

/// Which of a host's standard streams lead to the controller.
enum class Capture : std::uint8_t { none, both, merged };

[[nodiscard]] constexpr std::size_t stream_count(Capture capture) {
  if (capture == Capture::none) return 0;
  return capture == Capture::merged ? 1 : 2;
}

/// What the controller wants of one host.
struct Orders {
  std::vector<std::string> arguments{};  ///< For the tests, after the program's name.
  std::string attachment_folder{};
  bool lists_only = false;
  bool shows_framework_console = false;
  bool withholds_failed_summary = false;
  bool withholds_failed_code = false;  ///< See `Need::own_exit_code`.
  bool is_relayed_to_terminal = false;
  Capture capture = Capture::none;
  std::int64_t crash_wait_ms = 0;  ///< How long a crashing host waits to be examined.
  std::int64_t maximum_failures = 0;
  bool selects_by_uid = false;
  std::vector<std::string> uids{};
  std::string tree_filter{};
  std::string executable_name{};
  std::int32_t shard_index = 0;  ///< From 0.
  std::int32_t shard_count = 1;
  std::int32_t seed = 1;
  bool marks_processes = false;  ///< So that a process left running can be traced to its test.
  /// The folder through which the host gets assignments. Empty if it runs the framework's own loop.
  std::string desk{};
  bool is_first = true;  ///< Of the run's hosts that run tests.
  bool offers_tests = false;
  bool may_isolate = false;
  std::vector<std::string> variables{};  ///< `NAME=value`, for the host to set.

  static void fields(auto& self, auto& visit) {
    visit(self.attachment_folder, self.withholds_failed_summary, self.withholds_failed_code);
    visit(self.arguments, self.lists_only, self.shows_framework_console,
          self.is_relayed_to_terminal, self.capture, self.crash_wait_ms, self.maximum_failures,
          self.selects_by_uid, self.uids, self.tree_filter, self.executable_name, self.shard_index,
          self.shard_count, self.seed, self.marks_processes, self.desk, self.is_first,
          self.offers_tests, self.may_isolate, self.variables);
  }
};

/// For a host that was not forked, in the directory that it shares with its controller.
void write_orders(const std::filesystem::path& directory, const Orders& orders);
/// Throws if another version of Proctor wrote them.
[[nodiscard]] Orders read_orders(const std::filesystem::path& directory);

}  // namespace proctor
