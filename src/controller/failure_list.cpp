#include "controller/failure_list.hpp"

#include <string>

namespace proctor {

void FailureList::add(Failure failure) {
  constexpr std::size_t most_failures = 100;
  constexpr std::size_t most_bytes = 256U << 10U;
  if (first_.size() < most_failures && first_size_ < most_bytes) {
    first_size_ += failure.message.size() + failure.file.size();
    first_.push_back(std::move(failure));
  } else {
    if (last_) ++dropped_;
    last_ = std::move(failure);
  }
}

void FailureList::move_to(Result& result) {
  if (first_.empty()) return;
  auto& failures = result.edit_evidence().failures;
  failures.insert(failures.end(), std::make_move_iterator(first_.begin()),
                  std::make_move_iterator(first_.end()));
  if (dropped_ > 0) {
    failures.push_back({.message = "[... " + std::to_string(dropped_) + " failures cut ...]"});
  }
  if (last_) failures.push_back(std::move(*last_));
  *this = {};
}

}  // namespace proctor
