#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <proctor/framework.hpp>
#include <proctor/settings.hpp>
#include <proctor/time.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {

/// What a test needs of its process and of the tests beside it.
struct Demands {
  Isolation isolation = Isolation::none;
  std::vector<std::string> locks{};
  bool is_exclusive = false;

  bool operator==(const Demands&) const = default;
  [[nodiscard]] bool constrains_others() const { return is_exclusive || !locks.empty(); }
};

struct QueuedTest {
  std::string uid;
  std::string_view suite;  ///< Interned, so its address tells suites apart.
  Offer offer;
  std::uint32_t lane = 0;
  std::uint32_t turn = 0;  ///< Its place in the order of starting.
  bool is_long = false;    ///< It is expected to take too long to wait behind another.
};

/// Tests for one host, all with the same demands.
struct Batch {
  std::uint32_t lane = 0;
  std::vector<std::uint32_t> tests{};
};

/// The tests that wait for a host, and the locks of those that have one.
class WorkQueue {
 public:
  /// Its place among the known tests is its number.
  void know(QueuedTest test, const Demands& demands);
  [[nodiscard]] const std::vector<QueuedTest>& tests() const { return tests_; }
  [[nodiscard]] const Demands& demands_of(const Batch& batch) const {
    return lanes_[batch.lane].demands;
  }
  /// Whether the tests share a fixture or a process, which to part would cost a second set-up.
  [[nodiscard]] bool belong_together(std::uint32_t first, std::uint32_t second) const;
  void place(std::uint32_t test, std::uint32_t turn, std::optional<Duration> expected);

  void push(std::uint32_t test);
  /// Takes the tests from `from` on out of `batch`, and makes them the next of their kind.
  void put_back(Batch& batch, std::size_t from);
  /// Removes and returns the waiting tests that are meant.
  [[nodiscard]] std::vector<std::uint32_t> withdraw(
      const std::function<bool(std::uint32_t)>& is_meant);
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool wants_fresh_host() const;
  [[nodiscard]] bool is_held_exclusively() const;

  struct Taker {
    bool is_fresh = false;  ///< It has run no test in its own process.
    bool can_fork = false;
    bool is_alone = false;  ///< No other host is running or tearing down anything.
    std::size_t appetite = 1;
  };
  /// The batch holds its locks until it is released.
  [[nodiscard]] std::optional<Batch> take(const Taker& taker);
  void release(const Batch& batch) { --lanes_[batch.lane].running; }

 private:
  struct Lane {
    Demands demands;
    std::deque<std::uint32_t> waiting{};
    int running = 0;
  };

  [[nodiscard]] bool is_open(const Lane& lane, const Taker& taker) const;
  [[nodiscard]] bool extends(const Batch& batch, std::uint32_t next, const Taker& taker) const;

  std::vector<QueuedTest> tests_;
  std::vector<Lane> lanes_;
  std::size_t size_ = 0;
};

}  // namespace proctor
