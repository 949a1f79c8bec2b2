#include "os/dump/libdw.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace proctor::os {
namespace {

void* required(void* loaded) {
  if (loaded != nullptr) return loaded;
  throw std::runtime_error{
      std::string{"cannot load libdw (on Debian and Ubuntu, install libdw1): "} + ::dlerror()};
}

Libdw load() {
  // Without the loader a library gets no thread-local storage, and libdw would crash.
  if (::dlsym(RTLD_DEFAULT, "dlopen") == nullptr) {
    throw std::runtime_error{"a statically linked program cannot load libdw"};
  }
  void* library = required(::dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL));
  Libdw functions{};
#define PROCTOR_LOAD(name) \
  functions.name = reinterpret_cast<decltype(&::name)>(required(::dlsym(library, #name)));
  PROCTOR_LIBDW_FUNCTIONS(PROCTOR_LOAD)
#undef PROCTOR_LOAD
  return functions;
}

}  // namespace

const Libdw& libdw() {
  static const Libdw functions = load();
  return functions;
}

}  // namespace proctor::os
