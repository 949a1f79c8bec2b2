#pragma once

#include <proctor/version.hpp>
#include <string>
#include <string_view>

namespace proctor {
inline namespace PROCTOR_ABI {

/// A library that is loaded when first needed, because linking it would slow down every launch.
/// It is never unloaded. Members throw `std::runtime_error`, naming the cause and the package.
class SharedLibrary {
 public:
  /// Such as `{"libdw.so.1", "libdw1"}`, where the second is the Debian package.
  SharedLibrary(const char* file, std::string_view package);

  template <class Function>
  void load(Function*& function, const char* name) const {
    function = reinterpret_cast<Function*>(address_of(name));
  }

 private:
  [[nodiscard]] void* address_of(const char* name) const;
  [[nodiscard]] void* required(void* loaded) const;

  std::string complaint_;
  void* handle_ = nullptr;
};

}  // namespace PROCTOR_ABI
}  // namespace proctor

// For a list `#define FUNCTIONS(X) X(first) X(second)`. In a struct, the first declares a pointer
// for each; in its constructor, the second loads them from a `SharedLibrary` named `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name being declared.
#define PROCTOR_DECLARE_FUNCTION(name) decltype(&::name) name = nullptr;
#define PROCTOR_LOAD_FUNCTION(name) library.load(this->name, #name);
