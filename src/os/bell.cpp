#include "os/bell.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace proctor::os {

Bell::Bell(const std::filesystem::path& path) {
  if (::mkfifo(path.c_str(), 0600) != 0) throw_errno("create", path.native());
  pipe_ = open_to_update(path);
  ::fcntl(pipe_.get(), F_SETFL, O_NONBLOCK);
}

void Bell::ring() const noexcept {
  [[maybe_unused]] const auto count = ::write(pipe_.get(), "", 1);
}

void Bell::forget_rings() const noexcept {
  std::array<char, 256> rings;
  [[maybe_unused]] const auto count = ::read(pipe_.get(), rings.data(), rings.size());
}

void Bell::ring(const std::filesystem::path& path) {
  write_all(open_to_update(path).get(), "!", path.native());
}

void Bell::await(const std::filesystem::path& path) {
  const Fd pipe = open_to_update(path);
  for (char ring = 0; ::read(pipe.get(), &ring, 1) != 1;) {
    if (errno != EINTR) throw_errno("read", path.native());
  }
}

}  // namespace proctor::os
