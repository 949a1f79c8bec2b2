// The `main` of the adapter whose namespace the build names in PROCTOR_ADAPTER.

#include <proctor/framework.hpp>

namespace proctor::PROCTOR_ADAPTER {

const Framework& framework() noexcept;
int run(int argc, char** argv);

}  // namespace proctor::PROCTOR_ADAPTER

// The C library passes `main`'s arguments to initialisers too.
[[gnu::constructor(102)]] static void proctor_start(int argc, char** argv) {
  proctor::become_host_early(proctor::PROCTOR_ADAPTER::framework(), argc, argv);
}

int main(int argc, char** argv) { return proctor::PROCTOR_ADAPTER::run(argc, argv); }
