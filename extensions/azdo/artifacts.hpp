#pragma once

#include <filesystem>
#include <proctor/run.hpp>
#include <proctor/settings.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace proctor::azdo {

/// What `--report-azdo-upload-artifacts` does at the end of a run.
class ArtifactUpload {
 public:
  /// Throws `UsageError` for a mistake in the options.
  explicit ArtifactUpload(const Settings& settings);

  void print_commands(Run& run) const;

 private:
  [[nodiscard]] std::vector<std::filesystem::path> files_of(const RunFacts& facts) const;
  void upload(const std::filesystem::path& file, Run& run) const;

  Settings settings_;
  std::filesystem::file_time_type start_ = std::filesystem::file_time_type::clock::now();
};

[[nodiscard]] std::string tag_command(std::string_view tag);
/// Whether a logging command can name `file`.
[[nodiscard]] bool can_be_named(const std::filesystem::path& file);

}  // namespace proctor::azdo
