#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/command.hpp"

namespace support {

struct TrxResult {
  std::string name;
  std::string test_id;
  std::string outcome;
  std::string message;
  std::string stack;
  std::string out;
  std::string err;
  // From the test's definition.
  std::string class_name;
  std::string method;
  std::map<std::string, std::string> properties;  ///< With `Owner` and `Priority`.
};

/// A TRX, as pugixml reads it.
struct Trx {
  /// Throws if the file is not well-formed, or its counters disagree with its results.
  explicit Trx(std::filesystem::path file);
  /// The only TRX in the default results directory.
  explicit Trx(const Finished& run) : Trx{only_file_in(run.results(), ".trx")} {}

  /// The first result of that name. Throws if there is none.
  [[nodiscard]] const TrxResult& at(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::vector<std::string> names_with(std::string_view wanted_outcome) const;

  std::filesystem::path path;
  std::string id;
  std::string outcome;
  std::string output;  ///< Of the run.
  std::string notes;   ///< The `RunInfo` texts, a line each.
  std::vector<TrxResult> results;
  std::size_t definitions = 0;
  std::vector<std::filesystem::path> attachments;  ///< Where a reader would look for them.
};

/// Checks the file with xmllint, against `vstst.xsd` of PROCTOR_SCHEMA_DIR. Without that variable
/// it checks only that the file is well-formed, and reports the test as skipped.
void expect_valid_trx(const std::filesystem::path& file);

}  // namespace support
