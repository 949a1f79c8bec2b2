#include "os/environment.hpp"

#include <unistd.h>

namespace proctor::os {

std::span<const char* const> environment() noexcept {
  std::size_t count = 0;
  while (environ != nullptr && environ[count] != nullptr) ++count;
  return {environ, count};
}

}  // namespace proctor::os
