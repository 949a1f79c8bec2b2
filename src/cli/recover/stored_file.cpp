#include "cli/recover/stored_file.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace proctor::cli {

StoredFile::StoredFile(os::Fd file, std::filesystem::path path, const std::array<char, 8>& magic)
    : reader_{std::move(file)}, path_{std::move(path)} {
  const journal::Header header = reader_.header();
  if (file_size(path_) < sizeof header || header.magic != magic) return;
  if (header.version != journal::format_version) {
    throw std::runtime_error{
        fmt::format("{} has format version {}, but Proctor " PROCTOR_VERSION
                    " reads only version {}. Use the Proctor that the tests were built with.",
                    path_.string(), header.version, journal::format_version)};
  }
  end_ = header.end;
}

std::string StoredFile::damage() const {
  const std::string name = path_.string();
  if (!end_) return name + " is cut or damaged in its header.";
  // Bytes beyond the end are of a write that the kill interrupted.
  if (offset() >= *end_) return {};
  return fmt::format("{} is {} at byte {} of {}.", name,
                     file_size(path_) < *end_ ? "cut" : "damaged", offset(), *end_);
}

}  // namespace proctor::cli
