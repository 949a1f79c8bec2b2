#pragma once

#include <filesystem>
#include <map>
#include <proctor/run.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace proctor::trx {

/// The folder beside a TRX in which readers look for its attachments.
class Deployment {
 public:
  Deployment(std::filesystem::path root, std::string_view machine);

  /// Puts `file` there the first time, and returns what the report calls it; nothing if it failed.
  /// `execution` is the id of the file's result, or empty for a file of the run.
  const std::string& place(const std::filesystem::path& file, std::string_view execution);

  /// About the files that could not be placed, as far as nobody has taken them.
  [[nodiscard]] std::vector<std::string>& warnings() { return warnings_; }

 private:
  [[nodiscard]] std::filesystem::path free_name(const std::filesystem::path& folder,
                                                const std::filesystem::path& name);

  std::filesystem::path root_;
  std::filesystem::path machine_;
  std::map<std::pair<std::string, std::string>, std::string> references_;
  std::map<std::string, int> clashes_;
  std::vector<std::string> warnings_;
};

}  // namespace proctor::trx
