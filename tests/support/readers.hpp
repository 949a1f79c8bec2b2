// Reports as other people's programs read them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/command.hpp"

namespace support {

/// Asks for `r.trx`, `r.xml` and `r.json`, after `arguments`.
[[nodiscard]] Arguments with_reports(Arguments arguments = {});

/// What jq prints for `filter`, a line each.
[[nodiscard]] std::vector<std::string> jq(const std::filesystem::path& file,
                                          const std::string& filter);
/// The text of each node that `path` selects. Throws if the file is not well-formed.
[[nodiscard]] std::vector<std::string> xpath(const std::filesystem::path& file,
                                             const std::string& path);

/// Runs `script` in bash, in `directory`, with the packages of tests/package.json at hand, and
/// `parse TYPE FILE` for test-results-parser. Throws if it fails.
std::string run_readers(const std::filesystem::path& directory, const std::string& script);

/// Checks `r.trx`, `r.xml` and `r.json` against their schemas, as `expect_valid_trx` does.
void expect_valid_reports(const std::filesystem::path& directory);

struct Tally {
  int passed = 0;
  int failed = 0;
  int skipped = 0;
};
/// Checks that each reader finds these counts in the three reports, and the verdict that follows.
void expect_every_reader_to_count(const std::filesystem::path& directory, Tally tally);

}  // namespace support
