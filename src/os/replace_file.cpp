#include <fcntl.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <proctor/output.hpp>
#include <system_error>

#include "os/file.hpp"
#include "os/replacement.hpp"
#include "os/system.hpp"

namespace proctor {
namespace {

void create_folder_of(const std::filesystem::path& path) {
  const auto directory = path.parent_path();
  std::error_code error;
  if (!directory.empty()) std::filesystem::create_directories(directory, error);
  if (error) throw std::system_error{error, "cannot create " + directory.native()};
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

namespace os {

Replacement::Replacement(std::filesystem::path path, unsigned mode)
    : path_{std::move(path)},
      scratch_{path_.parent_path() / (".proctor-" + std::to_string(random_number()) + ".tmp")} {
  create_folder_of(path_);
  file_ = Fd{::open(scratch_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)};
  if (!file_) throw_errno("write", path_.native());
}

Replacement::~Replacement() { ::unlink(scratch_.c_str()); }

void Replacement::put_in_place() {
  // A network file system may report a failed write only now.
  if (::close(file_.release()) != 0 && errno != EINTR) throw_errno("write", path_.native());
  // ext4 answers a rename over a file by writing the new one to disk; an exchange is as atomic.
  struct stat status {};
  if (::lstat(path_.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
      ::renameat2(AT_FDCWD, scratch_.c_str(), AT_FDCWD, path_.c_str(), RENAME_EXCHANGE) == 0) {
    return;
  }
  if (::rename(scratch_.c_str(), path_.c_str()) != 0) throw_errno("write", path_.native());
}

}  // namespace os

inline namespace PROCTOR_ABI {

void replace_file(const std::filesystem::path& path, const std::function<void(Output&)>& write) {
  os::Replacement file{path, 0666};
  Output output{
      [&](std::string_view bytes) { os::write_all(file.descriptor(), bytes, path.native()); }};
  write(output);
  output.flush();
  file.put_in_place();
}

void append_to_file(const std::filesystem::path& path,
                    const std::function<std::string(std::uint64_t size)>& compose) {
  const os::Fd file{::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)};
  if (!file) os::throw_errno("write", path.native());
  // Where the file system has no locks, one write still keeps the text whole.
  while (::flock(file.get(), LOCK_EX) != 0 && errno == EINTR) continue;
  struct stat status {};
  if (::fstat(file.get(), &status) != 0) os::throw_errno("write", path.native());
  os::write_all(file.get(), compose(status.st_size), path.native());
}

void link_or_copy_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  create_folder_of(to);
  if (::linkat(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), AT_SYMLINK_FOLLOW) == 0) return;

  const os::Fd source = os::open_to_read(from);
  struct stat status {};
  if (::fstat(source.get(), &status) != 0) os::throw_errno("read", from.native());
  os::Replacement copy{to, status.st_mode & 0777};
  copy_data(source.get(), copy.descriptor(), status.st_size, to);
  if (::ftruncate(copy.descriptor(), status.st_size) != 0) os::throw_errno("write", to.native());
  copy.put_in_place();
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
