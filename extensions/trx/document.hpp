#pragma once

#include <filesystem>
#include <proctor/guid.hpp>
#include <proctor/output.hpp>
#include <proctor/run.hpp>
#include <string>
#include <vector>

#include "deployment.hpp"

namespace proctor::trx {

inline constexpr std::size_t longest_text = 1U << 20U;

/// What a TRX holds beyond the facts of the run. It stays the same from one refresh to the next.
struct Identity {
  /// For a report in `directory`.
  Identity(const RunFacts& facts, const std::filesystem::path& directory);

  /// Of an attempt of the result at `index`. Both count from 0.
  [[nodiscard]] GuidText execution_id(std::size_t index, std::size_t attempt) const {
    return GuidText{family.sibling(attempt << 32U | index)};
  }

  Guid family;  ///< The settings' id, from which each execution's derives.
  Guid run_id;
  std::string run_name;
  std::string deployment_root;
  Deployment deployment;
  std::vector<Guid> test_ids;  ///< `Guid::of_test` of the run's first results, found in advance.
};

void write_document(const Run& run, Identity& identity, Output& output);

}  // namespace proctor::trx
