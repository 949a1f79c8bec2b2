#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <proctor/result.hpp>
#include <string>
#include <string_view>

namespace proctor::reporter {

struct Place {
  std::string file;  ///< From the repository's root, with `/`.
  int line = 0;      ///< 0 if unknown.
};

/// The checkout that is being tested.
class Repository {
 public:
  /// Is asked about the name of a function, and about that of a file.
  using Filter = std::function<bool(const std::string&)>;

  /// Without a `workspace`, the root is the nearest `.git` above the executable or, failing that,
  /// above the working directory. What `skips` accepts is never blamed.
  Repository(std::string_view workspace, const Executable& executable, Filter skips = {});

  /// The top frame of a stack, else the first failed assertion, else the test's definition:
  /// whichever is first in a file of the repository.
  [[nodiscard]] std::optional<Place> blame(const Result& result) const;
  [[nodiscard]] std::optional<Place> definition_of(const Test& test) const;

 private:
  [[nodiscard]] std::optional<Place> find(std::string_view file, int line, const Test& test,
                                          std::size_t fewest_segments) const;
  [[nodiscard]] std::optional<std::string> own_name_of(const std::filesystem::path& file) const;
  [[nodiscard]] bool skips(const std::string& name) const { return skips_ && skips_(name); }

  std::filesystem::path root_;
  Filter skips_;
};

}  // namespace proctor::reporter
