#pragma once

#include <proctor/version.hpp>

namespace proctor {

struct Extension;

/// The extensions of a program. Opaque, so it is safe under any compiler settings.
class Builder {
 public:
  Builder() noexcept;
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder();

  /// `extension` must outlive the run. Adding the same one again does nothing.
  void add(const Extension& extension) noexcept;

  struct State;
  [[nodiscard]] const State& state() const noexcept { return *state_; }

 private:
  State* state_;
};

/// Adds every extension whose target the program links.
void add_self_registered_extensions(Builder& builder) noexcept;

}  // namespace proctor

/// Declares the function that returns an extension, to add it by hand:
/// `PROCTOR_DECLARE_EXTENSION(trx);` then `builder.add(*proctor_extension_trx());`.
#define PROCTOR_DECLARE_EXTENSION(name) \
  extern "C" const ::proctor::Extension* proctor_extension_##name() noexcept
