#pragma once

#include <boost/test/results_collector.hpp>
#include <deque>
#include <optional>
#include <vector>

#include "tree.hpp"

namespace proctor::boost_test {

/// Makes Boost.Test's loop run assignments. Each suite gets its next child only when the last has
/// ended, so global fixtures are set up once, and a suite's last as long as its tests follow on.
class Feeder {
 public:
  Feeder(Roster& roster, Tree& tree) : roster_{roster}, tree_{tree}, was_fed_(tree.size()) {}

  /// Returns false if there is nothing to run.
  bool start() {
    const ut::test_unit& master = ut::framework::master_test_suite();
    Children::to_run(master).clear();
    // Otherwise each isolated copy would go over all tests.
    Children::to_count(master).clear();
    return feed(master);
  }

  /// The assigned test whose turn it is, while it or a dependency has been fed.
  [[nodiscard]] std::size_t assigned() const { return assigned_; }
  /// The test that was fed last. Null if it has been taken already.
  [[nodiscard]] ut::test_unit* take_fed() { return std::exchange(fed_, nullptr); }

  /// Gives the running suite another child, if the next test is in it.
  bool feed(const ut::test_unit& suite) {
    if (queue_.empty()) {
      // An assignment's locks last until its suites are torn down, so only the master waits.
      const auto next = parent_of(suite) == nullptr ? roster_.next() : roster_.next_at_hand();
      if (!next) return false;
      queue_with_dependencies(*next);
    }
    std::vector<ut::test_unit*> descent{queue_.front()};
    while (descent.back() != nullptr && descent.back()->p_parent_id != suite.p_id) {
      descent.push_back(parent_of(*descent.back()));
    }
    if (descent.back() == nullptr) return false;
    for (ut::test_unit* unit : descent) {
      auto& siblings = Children::to_run(*parent_of(*unit));
      if (unit != descent.back()) siblings.clear();
      siblings.emplace(0, unit->p_id);
    }
    fed_ = queue_.front();
    queue_.pop_front();
    return true;
  }

 private:
  /// A dependency runs first in each process that needs it, because it may leave state behind.
  void queue_with_dependencies(std::size_t test) {
    assigned_ = test;
    tree_.for_each_new_dependency(tree_.at(test), [&](ut::test_unit& needed) {
      if (!needed.is_enabled()) return ut::results_collector.test_unit_skipped(needed, {});
      if (was_fed_[tree_.number_of(needed)]) return;
      was_fed_[tree_.number_of(needed)] = true;
      queue_.push_back(&needed);
    });
    was_fed_[test] = true;
    queue_.push_back(&tree_.at(test));
  }

  Roster& roster_;
  Tree& tree_;
  std::vector<bool> was_fed_;
  std::deque<ut::test_unit*> queue_;
  ut::test_unit* fed_ = nullptr;
  std::size_t assigned_ = 0;
};

}  // namespace proctor::boost_test
