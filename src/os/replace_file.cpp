#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <proctor/output.hpp>
#include <system_error>

#include "os/file.hpp"
#include "os/system.hpp"

namespace proctor {
namespace {

/// Removes a file, unless it has been renamed by then.
struct Scratch {
  std::filesystem::path path;
  ~Scratch() { ::unlink(path.c_str()); }
};

Scratch scratch_beside(const std::filesystem::path& path) {
  const auto directory = path.parent_path();
  std::error_code error;
  if (!directory.empty()) std::filesystem::create_directories(directory, error);
  if (error) throw std::system_error{error, "cannot create " + directory.native()};
  return {directory / (".proctor-" + std::to_string(os::random_number()) + ".tmp")};
}

os::Fd create(const Scratch& scratch, unsigned mode, const std::filesystem::path& path) {
  os::Fd file{::open(scratch.path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)};
  if (!file) os::throw_errno("write", path.native());
  return file;
}

void put_in_place(os::Fd file, const Scratch& scratch, const std::filesystem::path& path) {
  // A network file system may report a failed write only now.
  if (::close(file.release()) != 0 && errno != EINTR) os::throw_errno("write", path.native());
  // ext4 answers a rename over a file by writing the new one to disk; an exchange is as atomic.
  struct stat status {};
  if (::lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
      ::renameat2(AT_FDCWD, scratch.path.c_str(), AT_FDCWD, path.c_str(), RENAME_EXCHANGE) == 0) {
    return;
  }
  if (::rename(scratch.path.c_str(), path.c_str()) != 0) os::throw_errno("write", path.native());
}

void copy_data(int from, int to, off_t size, const std::filesystem::path& path) {
  for (off_t next = ::lseek(from, 0, SEEK_DATA); next >= 0 && next < size;
       next = ::lseek(from, next, SEEK_DATA)) {
    const off_t hole = ::lseek(from, next, SEEK_HOLE);
    ::lseek(to, next, SEEK_SET);
    while (next < hole) {
      const ssize_t count = ::sendfile(to, from, &next, hole - next);
      if (count == 0) return;
      if (count < 0 && errno != EINTR) os::throw_errno("write", path.native());
    }
  }
}

}  // namespace

inline namespace PROCTOR_ABI {

void replace_file(const std::filesystem::path& path, const std::function<void(Output&)>& write) {
  const Scratch scratch = scratch_beside(path);
  os::Fd file = create(scratch, 0666, path);
  Output output{[&](std::string_view bytes) { os::write_all(file.get(), bytes, path.native()); }};
  write(output);
  output.flush();
  put_in_place(std::move(file), scratch, path);
}

void link_or_copy_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  const Scratch scratch = scratch_beside(to);
  if (::linkat(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), AT_SYMLINK_FOLLOW) == 0) return;

  const os::Fd source = os::open_to_read(from);
  struct stat status {};
  if (::fstat(source.get(), &status) != 0) os::throw_errno("read", from.native());
  os::Fd copy = create(scratch, status.st_mode & 0777, to);
  copy_data(source.get(), copy.get(), status.st_size, to);
  if (::ftruncate(copy.get(), status.st_size) != 0) os::throw_errno("write", to.native());
  put_in_place(std::move(copy), scratch, to);
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
