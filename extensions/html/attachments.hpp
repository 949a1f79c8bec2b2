#pragma once

#include <filesystem>
#include <proctor/output.hpp>
#include <proctor/result.hpp>

#include "budget.hpp"

namespace proctor::html {

/// Writes a link from `directory` to the file, and an image's bytes while `images` lasts.
void write_attachment(const Artifact& artifact, const std::filesystem::path& directory,
                      Budget& images, Output& output);

}  // namespace proctor::html
