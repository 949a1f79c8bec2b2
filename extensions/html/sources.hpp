#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <proctor/result.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace proctor::html {

/// The source lines around failures. They are read once, however often the page is written.
class Sources {
 public:
  struct Excerpt {
    int first_line = 1;
    std::string text;
  };

  /// The position in `excerpts` of the lines around `line`, counted from 1; 0 if there are none.
  [[nodiscard]] std::size_t find(const Executable* executable, const std::string& file, int line);
  [[nodiscard]] const std::vector<Excerpt>& excerpts() const { return excerpts_; }

 private:
  std::map<std::tuple<const Executable*, std::string, int>, std::size_t, std::less<>> positions_;
  std::vector<Excerpt> excerpts_;
};

}  // namespace proctor::html
