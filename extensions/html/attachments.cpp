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

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  std::size_t length = 0;
  unsigned pending = 0;
  unsigned bits = 0;
  for (const unsigned char byte : bytes) {
    pending = pending << 8U | byte;
    for (bits += 8; bits >= 6; bits -= 6) text[length++] = digits[pending >> (bits - 6) & 63U];
  }
  if (bits > 0) text[length] = digits[pending << (6 - bits) & 63U];
  return text;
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
