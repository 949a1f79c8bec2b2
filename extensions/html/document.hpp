#pragma once

#include <filesystem>
#include <proctor/observer.hpp>
#include <utility>

#include "sources.hpp"

namespace proctor::html {

/// The page: the verdict as markup, and the run as the JSON that `page/data.js` describes.
class Document final : public Report {
 public:
  /// Links to attachments start at `directory`, where the page is.
  explicit Document(std::filesystem::path directory) : directory_{std::move(directory)} {}

  void on(const Event& event, Run& run) override;
  void write(const Run& run, Output& output) override;

 private:
  void write_data(const Run& run, Output& output);

  std::filesystem::path directory_;
  Sources sources_;
};

}  // namespace proctor::html
