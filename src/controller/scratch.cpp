#include "controller/scratch.hpp"

#include <system_error>

#include "controller/limits.hpp"
#include "os/file_status.hpp"

namespace proctor {
namespace {

constexpr std::string_view scratch_prefix = "proctor-";
constexpr std::string_view scratch_lock_name = "proctor-scratch.lock";

bool is_abandoned_scratch(const std::filesystem::directory_entry& entry) {
  if (!entry.path().filename().native().starts_with(scratch_prefix)) return false;
  try {
    const auto status = os::file_status(entry.path());
    if (entry.is_symlink() || !status || !os::is_user(status->owner)) return false;
    const auto lock = entry.path() / scratch_lock_name;
    return is_regular_file(lock) && os::try_lock(os::open_to_update(lock).get(), lock.native());
  } catch (const std::system_error&) {
    return false;  // It has just gone, or the file system has no locks.
  }
}

}  // namespace

std::filesystem::path Scratch::make_folder() {
  // A test may have emptied the temporary directory.
  if (std::error_code ignored; !is_directory(path_, ignored)) create();
  auto folder = path_ / std::to_string(++count_);
  std::filesystem::create_directory(folder);
  return folder;
}

void Scratch::create() {
  remove_abandoned_scratch();
  path_ = os::create_private_directory(limits::scratch_directory(), scratch_prefix);
  // It gets its name once it is locked, so that no other run finds it free.
  const auto unlocked = path_ / "new";
  lock_ = os::create_file(unlocked, 0600);
  os::wait_for_lock(lock_.get());
  std::filesystem::rename(unlocked, path_ / scratch_lock_name);
}

void Scratch::discard() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

void remove_abandoned_scratch() {
  std::error_code error;
  for (std::filesystem::directory_iterator entry{limits::scratch_directory(), error}, end;
       !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    if (is_abandoned_scratch(*entry)) std::filesystem::remove_all(*entry, ignored);
  }
}

}  // namespace proctor
