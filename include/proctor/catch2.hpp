#pragma once

#include <proctor/builder.hpp>

namespace Catch {
class Session;
}

/// For a program with its own `main`. Link `proctor::catch2`. For Catch2 v2 that holds the
/// implementation, so do not define `CATCH_CONFIG_RUNNER`.
namespace proctor::catch2 {

/// Use in place of `Catch::Session().run(argc, argv)`, and return its value from `main`.
[[nodiscard]] int run(int argc, char** argv);

/// Call first in a `main` that acquires anything or sets up the session. Splits off the controller
/// and returns only in hosts, with Proctor's options removed. The session lasts until `run` ends.
Catch::Session& init(int& argc, char**& argv);
/// The same, with the extensions of `builder` instead of the self-registered ones.
Catch::Session& init(const Builder& builder, int& argc, char**& argv);

/// Use in place of `session.run()`, after `init` and `session.applyCommandLine(argc, argv)`.
[[nodiscard]] int run();

}  // namespace proctor::catch2
