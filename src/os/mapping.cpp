#include "os/mapping.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "os/file.hpp"

namespace proctor::os {

std::size_t page_size() noexcept { return ::sysconf(_SC_PAGESIZE); }

Mapping::Mapping(int fd, std::uint64_t offset, std::size_t size,
                 const std::filesystem::path& name) {
  const auto start = static_cast<off_t>(offset);
  do {
    errno = ::posix_fallocate(fd, start, static_cast<off_t>(size));
  } while (errno == EINTR);
  if (errno != 0) throw_errno("extend", name.native());
  void* const data = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, start);
  if (data == MAP_FAILED) throw_errno("map", name.native());
  data_ = static_cast<char*>(data);
  size_ = size;
#ifdef MADV_POPULATE_WRITE
  // One call instead of a fault for each page.
  if (size > page_size()) ::madvise(data, size, MADV_POPULATE_WRITE);
#endif
}

Mapping::~Mapping() {
  if (data_ != nullptr) ::munmap(data_, size_);
}

volatile bool& mark_original_process(void (*in_copy)() noexcept) {
  static volatile bool* flag = nullptr;
  static void (*callback)() noexcept = nullptr;
  void* const page =
      ::mmap(nullptr, page_size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw_errno("map", "a page");
  flag = static_cast<bool*>(page);
  *flag = true;
  callback = in_copy;
  // The advice covers a raw `clone`; the handler covers emulators that ignore the advice.
  ::madvise(page, page_size(), MADV_WIPEONFORK);
  ::pthread_atfork(nullptr, nullptr, [] {
    *flag = false;
    callback();
  });
  return *flag;
}

}  // namespace proctor::os
