#pragma once

#include <algorithm>
#include <vector>

#include "os/dump/memory.hpp"

namespace proctor::os {

/// Finds what covers an address, among ranges that are the same or apart.
template <class Value>
class AddressIndex {
 public:
  struct Item {
    Range range;
    Value value;
  };

  /// Of items that start at the same address, the first is kept.
  explicit AddressIndex(std::vector<Item> items) : items_{std::move(items)} {
    std::ranges::stable_sort(items_, {}, [](const Item& item) { return item.range.begin; });
    const auto same_start = [](const Item& left, const Item& right) {
      return left.range.begin == right.range.begin;
    };
    items_.erase(std::unique(items_.begin(), items_.end(), same_start), items_.end());
  }

  [[nodiscard]] const Value* find(Address address) const {
    const auto after = std::ranges::partition_point(
        items_, [&](const Item& item) { return item.range.begin <= address; });
    if (after == items_.begin() || !after[-1].range.contains(address)) return nullptr;
    return &after[-1].value;
  }

 private:
  std::vector<Item> items_;
};

}  // namespace proctor::os
