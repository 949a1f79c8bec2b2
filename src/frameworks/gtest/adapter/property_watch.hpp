#pragma once

#include <gtest/gtest.h>

#include <string>
#include <type_traits>
#include <vector>

#include "selection.hpp"

namespace proctor::gtest {

/// Finds what `RecordProperty`, which has no event, has added to one result or changed in it.
class PropertyWatch {
 public:
  /// Null watches nothing.
  void watch(const testing::TestResult* result) {
    result_ = result;
    seen_.clear();
  }

  /// Calls `send(key, value)`. Other threads may be recording.
  template <class Send>
  void for_each_change(Send send) {
    if (result_ == nullptr) return;
    const auto lock = locked<testing::internal::MutexLock>(properties_mutex(*result_));
    for (int index = 0; index < result_->test_property_count(); ++index) {
      const testing::TestProperty& property = result_->GetTestProperty(index);
      const auto place = static_cast<std::size_t>(index);
      if (place == seen_.size()) {
        seen_.emplace_back();
      } else if (seen_[place] == property.value()) {
        continue;
      }
      seen_[place] = property.value();
      send(property.key(), property.value());
    }
  }

 private:
  /// Versions of GoogleTest differ in how a lock takes its mutex.
  template <class Lock, class Mutex>
  static Lock locked(Mutex& mutex) {
    if constexpr (std::is_constructible_v<Lock, Mutex&>) {
      return Lock{mutex};
    } else {
      return Lock{&mutex};
    }
  }

  const testing::TestResult* result_ = nullptr;
  std::vector<std::string> seen_;
};

}  // namespace proctor::gtest
