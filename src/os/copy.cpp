#include "os/copy.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <stdexcept>
#include <vector>

namespace proctor::os {

RegularFile open_regular_file(const std::filesystem::path& path) {
  Fd file{::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)};
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) throw_errno("read it");
  if (!S_ISREG(status.st_mode)) throw std::runtime_error{"it is not a regular file"};
  return {std::move(file), status.st_mode & 0666};
}

void copy_contents(int from, int to, std::string_view name) {
  struct stat status {};
  if (::fstat(from, &status) != 0) throw_errno("read it");
  // The files of /proc claim to be empty.
  const std::uint64_t size = status.st_size > 0 ? status.st_size : UINT64_MAX;
  std::vector<char> buffer(std::min<std::uint64_t>(size, 128U << 10U));
  for (std::uint64_t done = 0; done < size;) {
    const std::size_t count = read_at(from, buffer, done, "it");
    if (count == 0) break;
    write_all(to, {buffer.data(), count}, name);
    done += count;
  }
}

}  // namespace proctor::os
