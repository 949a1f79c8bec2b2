#pragma once

#include <stdexcept>

namespace proctor {

/// A mistake in the command line, the environment or a config file. One line; exit code 5.
/// An extension may throw it from `attach`.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace proctor
