#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <proctor/secrets.hpp>
#include <string>
#include <vector>

#include "os/environment.hpp"
#include "os/file.hpp"

namespace proctor {
namespace {

// A byte at a time: the C library would load whole pieces into vector registers, and those are
// saved on the stack, which a forked host inherits.
using Bytes = volatile char*;

/// Where the value starts, if `entry` is of the variable `prefix`, which ends in `=`.
Bytes value_in(Bytes entry, std::string_view prefix) {
  for (const char letter : prefix) {
    if (*entry++ != letter) return nullptr;
  }
  return entry;
}

std::size_t length_of(Bytes text) {
  std::size_t length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

std::string_view hidden_copy(Bytes text) {
  const std::size_t size = length_of(text);
  if (size == 0) return {};
  void* const pages =
      ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || ::madvise(pages, size, MADV_DONTFORK) != 0) {
    os::throw_errno("set aside", "memory for a secret");
  }
  ::madvise(pages, size, MADV_DONTDUMP);
  auto* const copy = static_cast<char*>(pages);
  for (std::size_t at = 0; at < size; ++at) copy[at] = text[at];
  return {copy, size};
}

}  // namespace

inline namespace PROCTOR_ABI {

std::string_view take_secret(std::string_view name) {
  const std::string prefix = std::string{name} + '=';
  std::vector<Bytes> values;
  for (const char* const entry : os::environment()) {
    if (Bytes value = value_in(const_cast<char*>(entry), prefix)) values.push_back(value);
  }
  if (values.empty()) return {};
  const std::string_view secret = hidden_copy(values.front());
  for (Bytes value : values) {
    while (*value != '\0') *value++ = '\0';
  }
  ::unsetenv(std::string{name}.c_str());
  return secret;
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
