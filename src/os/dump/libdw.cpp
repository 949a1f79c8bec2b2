#include "os/dump/libdw.hpp"

namespace proctor::os {

Libdw::Libdw() {
  const SharedLibrary library{"libdw.so.1", "libdw1"};
  PROCTOR_LIBDW_FUNCTIONS(PROCTOR_LOAD_FUNCTION)
}

const Libdw& libdw() {
  static const Libdw functions;
  return functions;
}

}  // namespace proctor::os
