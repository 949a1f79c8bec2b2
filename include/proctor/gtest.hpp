#pragma once

#include <proctor/builder.hpp>

/// For a program with its own `main`. Link `proctor::gtest`.
namespace proctor::gtest {

/// Use in place of `RUN_ALL_TESTS()`, and return its value from `main`.
/// Initialises GoogleTest if that has not been done.
[[nodiscard]] int run(int argc, char** argv);

/// Call first in a `main` that acquires anything, such as a port, a thread or a directory.
/// Splits off the controller and returns only in hosts, with Proctor's options removed.
void init(int& argc, char**& argv);

/// Call last, after `init`, in the same `main`.
[[nodiscard]] int run();

// The same, with the extensions of `builder` instead of the self-registered ones.
[[nodiscard]] int run(const Builder& builder, int argc, char** argv);
void init(const Builder& builder, int& argc, char**& argv);

}  // namespace proctor::gtest
