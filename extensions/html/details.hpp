#pragma once

#include <filesystem>
#include <proctor/run.hpp>

#include "json.hpp"
#include "sources.hpp"

namespace proctor::html {

/// Adds the evidence of the results and of the run to `data`, as far as the page's limits allow.
void write_details(const Run& run, const std::filesystem::path& directory, Sources& sources,
                   Object& data, Output& output);

}  // namespace proctor::html
