#pragma once

#include <proctor/builder.hpp>

/// For a program with its own `main`. Link `proctor::boost_test`.
namespace proctor::boost_test {

/// Use in place of `unit_test_main`, and return its value from `main`. It calls the program's
/// `init_unit_test` or `init_unit_test_suite`, if there is one.
[[nodiscard]] int run(int argc, char** argv);
/// The same, with an initialisation function of any name.
[[nodiscard]] int run(bool (*initialise)(), int argc, char** argv);

/// Call first in a `main` that acquires anything, such as a port, a thread or a directory.
/// Splits off the controller and returns only in hosts, with Proctor's options removed.
void init(int& argc, char**& argv);
/// The same, with the extensions of `builder` instead of the self-registered ones.
void init(const Builder& builder, int& argc, char**& argv);

}  // namespace proctor::boost_test
