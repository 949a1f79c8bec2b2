#pragma once

#include <optional>
#include <proctor/framework.hpp>
#include <string>
#include <string_view>
#include <unordered_map>

#include "host/orders.hpp"
#include "selection/tree_filter.hpp"

namespace proctor {

/// The tests that a host's orders ask for. Each question takes constant time.
class Selection {
 public:
  /// `orders` must outlive it.
  explicit Selection(const Orders& orders);

  [[nodiscard]] bool is_everything() const {
    return !orders_->selects_by_uid && !tree_filter_ && orders_->shard_count == 1;
  }
  [[nodiscard]] bool includes(const TestCase& test);
  /// Names the uids that `includes` was never asked about. Empty if there are none.
  [[nodiscard]] std::string complaint() const;
  [[nodiscard]] bool is_in_shard(const TestCase& test);

 private:
  const Orders* orders_;
  std::optional<TreeFilter> tree_filter_;
  std::unordered_map<std::string_view, bool> was_seen_;
  std::size_t seen_ = 0;
  std::string uid_;
};

}  // namespace proctor
