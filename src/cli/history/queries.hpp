#pragma once

#include <filesystem>
#include <string>

#include "cli/history/import.hpp"
#include "cli/history/table.hpp"
#include "history/file.hpp"

namespace proctor::cli {

struct Query {
  std::filesystem::path file{};
  int days = history::usual_days;
  RunChoice choice{};
};

// These throw `std::runtime_error` if the file cannot be read.

/// The tests that show flakiness, the most often failing first.
[[nodiscard]] Table flaky_tests(const Query& query);
/// The tests that usually take longest.
[[nodiscard]] Table slowest_tests(const Query& query, std::size_t most);
/// Newest first.
[[nodiscard]] Table runs_of_test(const Query& query, const std::string& uid);

}  // namespace proctor::cli
