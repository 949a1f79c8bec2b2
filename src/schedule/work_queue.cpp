#include "schedule/work_queue.hpp"

#include <algorithm>
#include <tuple>

namespace proctor {

void WorkQueue::know(QueuedTest test, const Demands& demands) {
  const auto lane = std::ranges::find(lanes_, demands, &Lane::demands);
  test.lane = static_cast<std::uint32_t>(lane - lanes_.begin());
  if (lane == lanes_.end()) lanes_.push_back({demands});
  test.turn = static_cast<std::uint32_t>(tests_.size());
  tests_.push_back(std::move(test));
}

bool WorkQueue::belong_together(std::uint32_t first, std::uint32_t second) const {
  const QueuedTest& test = tests_[first];
  const Isolation isolation = lanes_[test.lane].demands.isolation;
  return test.suite.data() == tests_[second].suite.data() &&
         (isolation == Isolation::suite ||
          (isolation == Isolation::none && test.offer.shares_fixture));
}

void WorkQueue::place(std::uint32_t test, std::uint32_t turn, std::optional<Duration> expected) {
  tests_[test].turn = turn;
  tests_[test].is_long = expected >= std::chrono::milliseconds{10};
}

void WorkQueue::push(std::uint32_t test) {
  lanes_[tests_[test].lane].waiting.push_back(test);
  ++size_;
}

void WorkQueue::put_back(Batch& batch, std::size_t from) {
  auto& waiting = lanes_[batch.lane].waiting;
  waiting.insert(waiting.begin(), batch.tests.begin() + static_cast<std::ptrdiff_t>(from),
                 batch.tests.end());
  size_ += batch.tests.size() - from;
  batch.tests.resize(from);
}

std::vector<std::uint32_t> WorkQueue::withdraw(const std::function<bool(std::uint32_t)>& is_meant) {
  std::vector<std::uint32_t> withdrawn;
  for (Lane& lane : lanes_) {
    std::ranges::copy_if(lane.waiting, std::back_inserter(withdrawn), is_meant);
    size_ -= std::erase_if(lane.waiting, is_meant);
  }
  return withdrawn;
}

bool WorkQueue::wants_fresh_host() const {
  return std::ranges::any_of(lanes_, [](const Lane& lane) {
    return !lane.waiting.empty() && lane.demands.isolation != Isolation::none;
  });
}

bool WorkQueue::is_held_exclusively() const {
  return std::ranges::any_of(
      lanes_, [](const Lane& lane) { return lane.running > 0 && lane.demands.is_exclusive; });
}

bool WorkQueue::is_open(const Lane& lane, const Taker& taker) const {
  const Demands& demands = lane.demands;
  if (lane.waiting.empty() || (demands.isolation != Isolation::none && !taker.is_fresh) ||
      (demands.is_exclusive && !taker.is_alone)) {
    return false;
  }
  return demands.locks.empty() || std::ranges::none_of(lanes_, [&](const Lane& other) {
           return other.running > 0 &&
                  std::ranges::find_first_of(other.demands.locks, demands.locks) !=
                      other.demands.locks.end();
         });
}

bool WorkQueue::extends(const Batch& batch, std::uint32_t next, const Taker& taker) const {
  const Demands& demands = demands_of(batch);
  const QueuedTest& last = tests_[batch.tests.back()];
  const bool has_room = batch.tests.size() < taker.appetite && !demands.constrains_others() &&
                        !last.is_long && !tests_[next].is_long;
  if (demands.isolation == Isolation::test) return has_room && taker.can_fork;
  if (demands.isolation == Isolation::suite || last.offer.shares_fixture) {
    return belong_together(batch.tests.back(), next) && next > batch.tests.back();
  }
  return has_room && !tests_[next].offer.shares_fixture;
}

std::optional<Batch> WorkQueue::take(const Taker& taker) {
  if (is_held_exclusively()) return std::nullopt;
  // Exclusive tests come last, so that the hosts fall idle only once; isolated ones first, while
  // the hosts are fresh.
  const auto rank = [this](const Lane& lane) {
    return std::tuple{lane.demands.is_exclusive, lane.demands.isolation == Isolation::none,
                      tests_[lane.waiting.front()].turn};
  };
  Lane* best = nullptr;
  for (Lane& lane : lanes_) {
    if (is_open(lane, taker) && (best == nullptr || rank(lane) < rank(*best))) best = &lane;
  }
  if (best == nullptr) return std::nullopt;

  Batch batch{.lane = static_cast<std::uint32_t>(best - lanes_.data())};
  do {
    batch.tests.push_back(best->waiting.front());
    best->waiting.pop_front();
  } while (!best->waiting.empty() && extends(batch, best->waiting.front(), taker));
  size_ -= batch.tests.size();
  ++best->running;
  return batch;
}

}  // namespace proctor
