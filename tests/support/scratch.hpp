#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace support {

/// An empty directory for one test, removed with all that it then holds.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const {
    return path_ / name;
  }
  /// Creates missing folders, and returns the file's path.
  std::filesystem::path write(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

/// Throws if the file cannot be read.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);
/// The entries directly in `directory` whose names end in `ending`, sorted.
[[nodiscard]] std::vector<std::filesystem::path> files_in(const std::filesystem::path& directory,
                                                          std::string_view ending = {});
/// Throws unless there is exactly one.
[[nodiscard]] std::filesystem::path only_file_in(const std::filesystem::path& directory,
                                                 std::string_view ending);

[[nodiscard]] std::filesystem::path source_directory();
[[nodiscard]] std::filesystem::path build_directory();

}  // namespace support
