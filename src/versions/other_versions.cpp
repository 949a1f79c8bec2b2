// The linker takes this file only for an extension that was built for another version of Proctor,
// whose registration nothing else here defines. Undefined references alone would name that version,
// but not this one.

#include <cstdio>
#include <cstdlib>
#include <proctor/version.hpp>

namespace proctor {
namespace {

// GNU ld prints this.
[[gnu::used, gnu::section(".gnu.warning")]] constexpr char linker_warning[] =
    "this is Proctor " PROCTOR_VERSION ", but an extension was built for another version";

// An extension that calls nothing else of its version gets through the link.
[[noreturn]] void refuse_version(int major, int minor) {
  std::fprintf(stderr,
               "proctor: this is Proctor " PROCTOR_VERSION
               ", but an extension was built for Proctor %d.%d. Rebuild the extension.\n",
               major, minor);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

#define PROCTOR_REFUSE_VERSION(major, minor)                                            \
  namespace v##major##_##minor {                                                        \
    struct Registration;                                                                \
    void register_extension(Registration& /*theirs*/) { refuse_version(major, minor); } \
  }
#include "other_versions.inc"

}  // namespace proctor
