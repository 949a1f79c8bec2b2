#pragma once

// What the adapter takes from proctor::gtest_support, which is built with Proctor.

#include <cstddef>
#include <proctor/framework.hpp>
#include <string_view>

namespace proctor::gtest {

[[nodiscard]] bool owns_argument(std::string_view argument) noexcept;
[[nodiscard]] Claim claim_argument(std::string_view argument) noexcept;
[[nodiscard]] Request inspect_arguments(const char* const* arguments, std::size_t count) noexcept;

/// Writes the `--gtest_output` file when GoogleTest could not, or left one that reads as passed.
[[nodiscard]] const Extension* report_extension() noexcept;

/// Replaces an earlier run's `--gtest_output` file with one that says "incomplete".
/// `format` is `xml` or `json`.
void write_incomplete_report(std::string_view format, std::string_view path) noexcept;

/// Moves GoogleTest's finished file aside and leaves an incomplete one, for as long as the process
/// can still fail. `report_extension` puts it back.
void hold_back_report(std::string_view format, std::string_view path) noexcept;

}  // namespace proctor::gtest
