#include "sources.hpp"

#include <algorithm>
#include <fstream>

namespace proctor::html {
namespace {

constexpr int lines_around = 3;
constexpr std::size_t most_excerpts = 2000;
constexpr std::size_t longest_line = 240;
constexpr std::uintmax_t largest_source = 8U << 20U;

// A merged report may name any file, and the page is published.
bool is_source(const std::filesystem::path& path) {
  constexpr std::string_view endings[] = {".c",   ".cc",  ".cpp", ".cxx", ".c++",  ".C",   ".h",
                                          ".hh",  ".hpp", ".hxx", ".h++", ".inc",  ".inl", ".ipp",
                                          ".tcc", ".tpp", ".ixx", ".cu",  ".cppm", ".cuh", ".mm"};
  std::error_code error;
  const auto target = canonical(path, error);
  return std::ranges::count(endings, target.extension().string()) > 0 &&
         file_size(target, error) <= largest_source;
}

/// Empty if the file does not have that line.
std::string read_lines(const std::filesystem::path& path, int first, int wanted) {
  std::ifstream file{path};
  std::string text;
  int number = 0;
  for (std::string line; number - lines_around < wanted && std::getline(file, line);) {
    if (++number < first) continue;
    if (line.ends_with('\r')) line.pop_back();
    text.append(line, 0, longest_line).append(line.size() > longest_line ? "…\n" : "\n");
  }
  return number < wanted ? "" : text;
}

}  // namespace

std::size_t Sources::find(const Executable* executable, const std::string& file, int line) {
  if (file.empty() || line <= 0) return 0;
  const auto key = std::tie(executable, file, line);
  if (const auto known = positions_.find(key); known != positions_.end()) return known->second;
  if (positions_.size() == most_excerpts) return 0;

  std::size_t& position = positions_[key];
  const std::filesystem::path path = openable_path(file, executable);
  if (!is_source(path)) return 0;
  const int first = std::max(1, line - lines_around);
  if (std::string text = read_lines(path, first, line); !text.empty()) {
    excerpts_.push_back({first, std::move(text)});
    position = excerpts_.size();
  }
  return position;
}

}  // namespace proctor::html
