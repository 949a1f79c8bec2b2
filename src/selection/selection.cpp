#include "selection/selection.hpp"

#include <xxhash.h>

#include "selection/uid.hpp"

namespace proctor {

Selection::Selection(const Orders& orders) : orders_{&orders} {
  if (!orders.tree_filter.empty()) tree_filter_.emplace(orders.tree_filter);
  if (!orders.uids.empty()) was_seen_.reserve(orders.uids.size());
  for (const std::string& uid : orders.uids) was_seen_.emplace(uid, false);
}

bool Selection::includes(const TestCase& test) {
  if (orders_->selects_by_uid) {
    const auto found = was_seen_.find(spell_uid(uid_, test.suite, test.name));
    if (found == was_seen_.end()) return false;
    if (!found->second) ++seen_;
    found->second = true;
  }
  return !tree_filter_ || tree_filter_->matches(orders_->executable_name, test);
}

bool Selection::is_in_shard(const TestCase& test) {
  if (orders_->shard_count == 1) return true;
  spell_uid(uid_, test.suite, test.name);
  // Changing this hash would move tests between shards that different versions run.
  const std::uint64_t hash = XXH64(uid_.data(), uid_.size(), 0);
  return static_cast<std::int32_t>(hash % orders_->shard_count) == orders_->shard_index;
}

std::string Selection::complaint() const {
  constexpr std::size_t most_named = 10;
  const std::size_t missing = was_seen_.size() - seen_;
  if (missing == 0) return {};
  std::string text = "--filter-uid: no test has the uid ";
  std::size_t named = 0;
  for (const std::string& uid : orders_->uids) {
    if (named == std::min(missing, most_named)) break;
    if (!was_seen_.at(uid)) text.append(named++ == 0 ? "'" : ", '").append(uid).append("'");
  }
  if (missing > named) text += " (and " + std::to_string(missing - named) + " more)";
  return text + "; --list-tests shows the uids";
}

}  // namespace proctor
