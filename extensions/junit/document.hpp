#pragma once

#include <filesystem>
#include <memory>
#include <proctor/observer.hpp>

namespace proctor::junit {

/// A JUnit XML report that will lie in `directory`. It needs no events.
[[nodiscard]] std::unique_ptr<Report> make_report(std::filesystem::path directory);

}  // namespace proctor::junit
