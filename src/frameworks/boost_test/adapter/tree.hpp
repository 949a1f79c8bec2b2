#pragma once

#include <algorithm>
#include <boost/test/framework.hpp>
#include <boost/test/tree/test_unit.hpp>
#include <proctor/adapter.hpp>
#include <random>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "log.hpp"

namespace proctor::boost_test {

inline ut::test_unit& unit_of(ut::test_unit_id id) { return ut::framework::get(id, ut::TUT_ANY); }

/// Null for the master suite.
inline ut::test_unit* parent_of(const ut::test_unit& unit) {
  return unit.p_parent_id == ut::INV_TEST_UNIT_ID ? nullptr : &unit_of(unit.p_parent_id);
}

inline void disable(ut::test_unit& unit) { unit.p_run_status.value = ut::test_unit::RS_DISABLED; }

/// Reaches a suite's protected lists.
struct Children : ut::test_suite {
  /// Those that Boost.Test's loop goes through. It notices one that is added at the end meanwhile.
  static auto& to_run(const ut::test_unit& suite) {
    return ut::framework::get<ut::test_suite>(suite.p_id).*(&Children::m_ranked_children);
  }
  /// Those that it adds up results over.
  static auto& to_count(const ut::test_unit& suite) {
    return ut::framework::get<ut::test_suite>(suite.p_id).*(&Children::m_children);
  }
};

template <class Visit>
void for_each_case(ut::test_unit& unit, const Visit& visit) {
  if (unit.p_type == ut::TUT_CASE) return visit(unit);
  for (const ut::test_unit_id child : Children::to_count(unit))
    for_each_case(unit_of(child), visit);
}

/// The names of the suites down to this one, joined as in Boost.Test's JUnit report.
inline std::string path_of(const ut::test_unit& suite) {
  const ut::test_unit* const parent = parent_of(suite);
  if (parent == nullptr) return {};
  const std::string outer = path_of(*parent);
  return outer + (outer.empty() ? "" : ".") + suite.p_name.get();
}

/// Boost.Test's tests, by their numbers in a roster.
class Tree {
 public:
  /// Call once Boost.Test has applied its filters. A seed other than 0 shuffles.
  void enrol(Roster& roster, bool has_filters, unsigned seed) {
    has_filters_ = has_filters;
    if (seed != 0) shuffler_.emplace(seed);
    enrol_suite(roster, ut::framework::master_test_suite(), false);
  }

  [[nodiscard]] std::size_t size() const { return cases_.size(); }
  [[nodiscard]] ut::test_unit& at(std::size_t number) const { return *cases_[number]; }
  [[nodiscard]] std::size_t number_of(const ut::test_unit& test) const {
    return numbers_.at(test.p_id);
  }

  /// Visits the tests that `test` depends on, in an order to run them, but none for a second time.
  template <class Visit>
  void for_each_new_dependency(const ut::test_unit& test, const Visit& visit) {
    for (const ut::test_unit* unit = &test; unit != nullptr; unit = parent_of(*unit)) {
      for (const ut::test_unit_id dependency : unit->p_dependencies.get()) {
        if (!followed_.insert(dependency).second) continue;
        for_each_case(unit_of(dependency), [&](ut::test_unit& needed) {
          for_each_new_dependency(needed, visit);
          visit(needed);
        });
      }
    }
  }

 private:
  std::vector<ut::test_unit*> in_running_order(const ut::test_unit& suite) {
    std::vector<ut::test_unit*> children;
    const auto& ranked = Children::to_run(suite);
    for (auto child = ranked.begin(); child != ranked.end();) {
      const std::ptrdiff_t first_of_rank = children.end() - children.begin();
      for (const auto end = ranked.upper_bound(child->first); child != end; ++child) {
        children.push_back(&unit_of(child->second));
      }
      if (shuffler_) std::shuffle(children.begin() + first_of_rank, children.end(), *shuffler_);
    }
    return children;
  }

  void enrol_suite(Roster& roster, const ut::test_unit& suite, bool is_in_fixture) {
    const std::vector<ut::test_unit*> children = in_running_order(suite);
    const std::string path = path_of(suite);
    is_in_fixture = is_in_fixture || (!path.empty() && !suite.p_fixtures->empty());
    // In one host, a dependency runs only once.
    const bool stays_together =
        is_in_fixture || std::any_of(children.begin(), children.end(), [](const auto* child) {
          return !child->p_dependencies->empty();
        });
    for (ut::test_unit* child : children) {
      const std::size_t inherited = traits_.size();
      for (const std::string& label : child->p_labels.get())
        traits_.push_back({category_trait, label});
      if (child->p_type == ut::TUT_SUITE) {
        enrol_suite(roster, *child, is_in_fixture);
      } else {
        enrol_case(roster, *child, path, stays_together);
      }
      traits_.resize(inherited);
    }
  }

  void enrol_case(Roster& roster, ut::test_unit& test, std::string_view suite,
                  bool shares_fixture) {
    if (!test.p_description->empty()) traits_.push_back({"Description", test.p_description.get()});
    const std::size_t number =
        roster.add({suite, test.p_name.get(), text_of(test.p_file_name),
                    static_cast<int>(test.p_line_num), traits_.data(), traits_.size()});
    cases_.push_back(&test);
    numbers_[test.p_id] = number;
    if (test.is_enabled()) {
      roster.want(number, Wish::run, shares_fixture);
    } else if (!has_filters_) {
      roster.want(number, Wish::disabled, shares_fixture);
    }
  }

  /// A filter enables what it names, so under one no test is selected and disabled.
  bool has_filters_ = false;
  std::optional<std::mt19937> shuffler_;
  std::vector<Trait> traits_;
  std::vector<ut::test_unit*> cases_;
  std::unordered_map<ut::test_unit_id, std::size_t> numbers_;
  std::unordered_set<ut::test_unit_id> followed_;
};

}  // namespace proctor::boost_test
