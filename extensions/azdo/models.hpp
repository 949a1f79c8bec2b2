// Runs and results as the Test API takes them.
#pragma once

#include <proctor/run.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "upload.hpp"

namespace proctor::azdo {

/// Without a `name`, the run is named after its executable and the job.
[[nodiscard]] Json new_run(const RunFacts& facts, std::string_view name);
[[nodiscard]] Json finished_run(const RunFacts& facts);
[[nodiscard]] std::string result_model(const Result& result, const RunFacts& facts);

struct Attachments {
  std::vector<Attachment> chosen;
  std::vector<std::string> withheld;  ///< Each file's name, and why.
};
/// The output and files of each failed attempt, and the files of the run.
[[nodiscard]] Attachments attachments_of(const Run& run);

}  // namespace proctor::azdo
