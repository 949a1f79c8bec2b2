#include <dlfcn.h>

#include <algorithm>
#include <proctor/shared_library.hpp>
#include <stdexcept>

namespace proctor {
inline namespace PROCTOR_ABI {

SharedLibrary::SharedLibrary(const char* file, std::string_view package) {
  std::string name = file;
  name.resize(std::min(name.size(), name.find(".so")));
  // Without the loader a library gets no thread-local storage, and would crash.
  if (::dlsym(RTLD_DEFAULT, "dlopen") == nullptr) {
    throw std::runtime_error{"a statically linked program cannot load " + name};
  }
  complaint_ =
      "cannot load " + name + " (on Debian and Ubuntu, install " + std::string{package} + "): ";
  handle_ = required(::dlopen(file, RTLD_LAZY | RTLD_LOCAL));
}

void* SharedLibrary::address_of(const char* name) const { return required(::dlsym(handle_, name)); }

void* SharedLibrary::required(void* loaded) const {
  if (loaded == nullptr) throw std::runtime_error{complaint_ + ::dlerror()};
  return loaded;
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
