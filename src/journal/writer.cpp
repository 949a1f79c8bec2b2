#include "journal/writer.hpp"

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <system_error>

namespace proctor::journal {
namespace {

// Windows grow with the journal: a one-test launch pays for little, and a long run seldom remaps.
constexpr std::uint64_t smallest_window = 4U << 10U;
constexpr std::uint64_t largest_window = 1U << 20U;

}  // namespace

Writer::Writer(const os::Fd& file, std::filesystem::path path)
    : path_{std::move(path)}, file_{file.get()}, header_{file.get(), 0, first_record, path_} {
  if (header().magic != Header{}.magic || header().version != format_version) {
    throw std::runtime_error{path_.string() + " is not a journal of this version of Proctor"};
  }
}

void Writer::move_window(std::uint64_t needed) {
  const std::uint64_t start = offset_ / os::page_size() * os::page_size();
  const std::uint64_t size =
      std::max(offset_ - start + needed, std::clamp(offset_ * 2, smallest_window, largest_window));
  try {
    if (!file_.is_intact()) file_ = os::GuardedFd{os::open_to_update(path_).get()};
    window_ = os::Mapping{file_.get(), start, size, path_};
    window_start_ = start;
  } catch (const std::system_error& error) {
    header().write_error = error.code().value();
    throw;
  }
}

void Writer::publish(std::size_t size) {
  auto& envelope = *reinterpret_cast<Envelope*>(at_offset());
  envelope.checksum = checksum({at_offset() + sizeof envelope, size}, offset_);
  // A copy that was killed in the middle of a longer record may have left bytes there.
  *reinterpret_cast<Envelope*>(at_offset() + space_for(size)) = {};
  std::atomic_ref{envelope.size}.store(static_cast<std::uint32_t>(size), std::memory_order_release);
  offset_ += space_for(size);
  header().end = offset_;
}

void Writer::catch_up() {
  offset_ = std::max(offset_, header().end);
  reserve(0);
  // It may have been killed between publishing a record and noting that.
  if (const auto size = reinterpret_cast<Envelope*>(at_offset())->size; size != 0) {
    offset_ += space_for(size);
  }
}

}  // namespace proctor::journal
