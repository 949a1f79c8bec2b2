#pragma once

#include <proctor/framework.hpp>

// What the ready-made `main` functions need beyond <proctor/gtest.hpp>.
namespace proctor::gtest {

/// Constant, so it can be used before static initialisers.
[[nodiscard]] const Framework& framework() noexcept;

/// Prints the line with which GoogleTest's own `main` starts, if its console is shown.
/// Tools that read listings know that line by the file's name.
void announce_main(const char* file_name);

}  // namespace proctor::gtest
