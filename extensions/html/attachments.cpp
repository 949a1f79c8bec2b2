#include "attachments.hpp"

#include <fmt/format.h>

#include <fstream>
#include <proctor/reporting.hpp>
#include <string>

#include "json.hpp"

namespace proctor::html {
namespace {

constexpr std::uintmax_t largest_image = 2U << 20U;

/// No name can make this anything but a path.
std::string link_to(const std::filesystem::path& file, const std::filesystem::path& directory) {
  std::string link = "./";
  for (const char c : relative_reference(file, directory)) {
    const bool is_plain =
        (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '-' && c <= '9');
    link += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return link;
}

}  // namespace

void write_attachment(const Artifact& artifact, const std::filesystem::path& directory,
                      Budget& images, Output& output) {
  Object attachment{output};
  attachment.text("name", artifact.path.filename().string())
      .text("description", artifact.description)
      .text("link", link_to(artifact.path, directory));
  std::error_code error;
  const std::uintmax_t size = file_size(artifact.path, error);
  if (error) return attachment.text("problem", error.message()).close();

  attachment.number("size", size);
  const std::string_view type = content_type(artifact.path);
  if (!type.starts_with("image/")) return attachment.close();
  if (size > largest_image || images.is_spent()) {
    return attachment.text("problem", "not shown, to keep this page small").close();
  }
  std::string bytes(size, '\0');
  if (std::ifstream{artifact.path, std::ios::binary}.read(bytes.data(), std::ssize(bytes))) {
    images.spend(size);
    attachment.key("image") << "\"data:" << type << ";base64," << base64(bytes) << "\"";
  } else {
    attachment.text("problem", "could not be read");
  }
  attachment.close();
}

}  // namespace proctor::html
