#include "controller/captured_stream.hpp"

#include <algorithm>

namespace proctor {

std::size_t CapturedStream::receive() {
  constexpr std::size_t largest_read = 256U << 10U;
  const std::size_t wanted = std::min(channel_.available(), largest_read);
  if (wanted == 0) return 0;

  const std::size_t unassigned = received_ - assigned_;
  buffer_.erase(0, buffer_.size() - unassigned);
  buffer_.resize(unassigned + wanted);
  journal_->set_drained(index_, received_, true);
  const std::size_t count = channel_.read({buffer_.data() + unassigned, wanted});
  received_ += count;
  journal_->set_drained(index_, received_, false);
  buffer_.resize(unassigned + count);

  if (relay_) relay_(std::string_view{buffer_}.substr(unassigned));
  return count;
}

void CapturedStream::assign(std::uint64_t offset) {
  while (assigned_ < offset && (assigned_ < received_ || receive() > 0)) {
    const std::size_t count = std::min(offset, received_) - assigned_;
    const std::string_view bytes{buffer_.data() + buffer_.size() - (received_ - assigned_), count};
    current_.append(bytes);
    if (is_watched_) sanitizers_.read(bytes);
    assigned_ += count;
  }
}

}  // namespace proctor
