#include "support/scratch.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace support {

namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "proctor-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error{"cannot create " + name};
  path_ = fs::canonical(name);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(std::string_view name, std::string_view content) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  if (!(std::ofstream{file, std::ios::binary} << content)) {
    throw std::runtime_error{"cannot write " + file.string()};
  }
  return file;
}

std::string read_file(const fs::path& path) {
  const std::ifstream file{path, std::ios::binary};
  if (!file) throw std::runtime_error{"cannot read " + path.string()};
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

std::vector<fs::path> files_in(const fs::path& directory, std::string_view ending) {
  std::vector<fs::path> files;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator{directory, missing}) {
    if (entry.path().native().ends_with(ending)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

fs::path only_file_in(const fs::path& directory, std::string_view ending) {
  const auto files = files_in(directory, ending);
  if (files.size() != 1) {
    throw std::runtime_error{std::to_string(files.size()) + " files in " + directory.string() +
                             " end in " + std::string{ending}};
  }
  return files.front();
}

fs::path source_directory() { return SOURCE_DIRECTORY; }
fs::path build_directory() { return BUILD_DIRECTORY; }

}  // namespace support
