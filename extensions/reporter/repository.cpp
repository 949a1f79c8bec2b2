#include "repository.hpp"

#include <algorithm>
#include <vector>

namespace proctor::reporter {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return exists(path, unreadable);
}

fs::path checkout_above(fs::path folder) {
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    if (is_there(folder / ".git")) return folder;
  }
  return {};
}

fs::path choose_root(std::string_view workspace, const Executable& executable) {
  std::error_code error;
  fs::path root = workspace;
  if (root.empty()) root = checkout_above(executable.path.parent_path());
  if (root.empty()) root = checkout_above(fs::current_path(error));
  return canonical(root, error);
}

}  // namespace

Repository::Repository(std::string_view workspace, const Executable& executable, Filter skips)
    : root_{choose_root(workspace, executable)}, skips_{std::move(skips)} {}

std::optional<std::string> Repository::own_name_of(const fs::path& file) const {
  std::error_code error;
  const fs::path relative = canonical(file, error).lexically_relative(root_);
  if (relative.empty() || *relative.begin() == ".." || !is_regular_file(file, error)) return {};

  // A workspace may hold the checkout in a folder. A second checkout within it is a dependency,
  // and a build tree holds fetched and generated files.
  fs::path checkout = is_there(root_ / ".git") ? root_ : fs::path{};
  fs::path folder = root_;
  for (const fs::path& segment : relative.parent_path()) {
    folder /= segment;
    if (is_there(folder / ".git")) {
      if (!checkout.empty()) return {};
      checkout = folder;
    } else if (is_there(folder / "CMakeCache.txt") && !is_there(folder / "CMakeLists.txt")) {
      return {};
    }
  }
  return (root_ / relative)
      .lexically_relative(checkout.empty() ? root_ : checkout)
      .generic_string();
}

std::optional<Place> Repository::find(std::string_view file, int line, const Test& test,
                                      std::size_t fewest_segments) const {
  if (root_.empty() || file.empty() || file.find('\0') != std::string_view::npos) return {};
  const auto place_in = [&](const fs::path& path) -> std::optional<Place> {
    auto name = own_name_of(path);
    if (!name) return {};
    return Place{std::move(*name), std::max(line, 0)};
  };
  if (const fs::path openable = openable_path(file, test.executable); is_there(openable)) {
    return place_in(openable);
  }
  // It was compiled in another folder or on another machine, so look for ever less of its path.
  std::string portable{file};
  std::ranges::replace(portable, '\\', '/');
  const fs::path path = fs::path{portable}.lexically_normal().relative_path();
  std::vector<fs::path> segments{path.begin(), path.end()};
  std::erase(segments, "..");
  constexpr std::size_t most_segments = 40;
  for (std::size_t kept = std::min(segments.size(), most_segments); kept > 0; --kept) {
    if (kept < fewest_segments && kept < segments.size()) break;
    fs::path candidate = root_;
    for (std::size_t at = segments.size() - kept; at < segments.size(); ++at) {
      candidate /= segments[at];
    }
    if (is_there(candidate)) return place_in(candidate);
  }
  return {};
}

std::optional<Place> Repository::blame(const Result& result) const {
  for (const Frame& frame : result.evidence().stack) {
    if (skips(frame.function) || skips(frame.file)) continue;
    // By its name alone, a library's file could be taken for one of the repository.
    if (auto place = find(frame.file, frame.line, result.test, 2)) return place;
  }
  for (const Failure& failure : result.evidence().failures) {
    if (skips(failure.file)) continue;
    if (auto place = find(failure.file, failure.line, result.test, 1)) return place;
  }
  return definition_of(result.test);
}

std::optional<Place> Repository::definition_of(const Test& test) const {
  return find(test.file, test.line, test, 1);
}

}  // namespace proctor::reporter
