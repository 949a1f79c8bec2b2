#pragma once

#include <boost/test/results_collector.hpp>
#include <boost/test/results_reporter.hpp>
#include <boost/test/tree/observer.hpp>
#include <boost/test/unit_test_log.hpp>
#include <boost/test/unit_test_parameters.hpp>
#include <iostream>
#include <sstream>

#include "../../common/adapter/entry.hpp"
#include "feeder.hpp"

namespace proctor::boost_test {

inline constexpr std::string_view set_up_failed = "A fixture's set-up failed.";

template <class Value>
Value& setting(const std::string& name) {
  return const_cast<Value&>(ut::runtime_config::get<Value>(name));
}

/// Passes Boost.Test's events on. It hears of a start before the logs, and of an end after them.
class Observer final : public ut::test_observer {
 public:
  /// With `may_exit`, `main` has nothing left to do afterwards.
  Observer(Host& host, Roster& roster, bool may_exit)
      : host_{host}, roster_{roster}, may_exit_{may_exit} {}

  /// Whether Boost.Test was kept from running anything, which it takes for a failure.
  [[nodiscard]] bool was_idle() const { return was_idle_; }

  /// Ends the logs and the report as Boost.Test does after a fatal error.
  void tell_of_crash(std::string_view signal) {
    if (open_units_.empty()) return;
    is_crashing_ = true;
    const std::string text = "the process was ended by " + std::string{signal};
    ut::framework::exception_caught({boost::execution_exception::system_fatal_error, text,
                                     boost::execution_exception::location{}});
    ut::framework::test_unit_aborted(*open_units_.back());
    for (auto unit = open_units_.rbegin(); unit != open_units_.rend(); ++unit) {
      ut::results_collector.test_unit_finish(**unit, 0);
      ut::unit_test_log.test_unit_finish(**unit, 0);
    }
    ut::results_reporter::make_report();
    ut::results_reporter::get_stream().flush();
    ut::unit_test_log.test_finish();
  }

 private:
  // Second only to the observer that `framework::run` keeps on its stack, whose flag
  // Boost.Test 1.74 reads after each observer, initialised or not. Of equals, the lower address
  // comes first.
  int priority() override { return 0; }

  void test_start(ut::counter_t /*count*/, ut::test_unit_id /*root*/) override {
    if (std::exchange(has_started_, true)) return;
    namespace config = ut::runtime_config;
    auto& seed = setting<unsigned>(config::btrt_random_seed);
    // 1 asks for any seed, and each host would take another.
    if (seed == 1) seed = static_cast<unsigned>(host_.seed()) + 1;
    if (seed != 0 && host_.is_first() && !host_.shows_framework_console()) {
      host_.inform("The tests are shuffled with --random=" + std::to_string(seed));
    }
    tree_.enrol(roster_, !setting<std::vector<std::string>>(config::btrt_run_filters).empty(),
                seed);
    roster_.select();
    const bool has_tests = host_.takes_assignments() || !host_.has_selection() || narrow();
    if (roster_.begin() && has_tests) {
      if (!host_.takes_assignments()) return;
      seed = 0;
      if (feeder_.emplace(roster_, tree_).start()) return;
    }
    // There is no other way to keep Boost.Test from setting up its global configuration.
    if (may_exit_ || host_.lists_only()) std::exit(roster_.finish(EXIT_SUCCESS));
    was_idle_ = true;
    disable(ut::framework::master_test_suite());
  }

  /// Leaves enabled the selected tests and, as `--run_test` does, those that they depend on.
  bool narrow() {
    for (std::size_t test = 0; test < tree_.size(); ++test) {
      if (!roster_.runs(test)) continue;
      tree_.for_each_new_dependency(tree_.at(test), [&](const ut::test_unit& needed) {
        if (needed.is_enabled()) roster_.include(tree_.number_of(needed));
      });
    }
    return disable_unselected(ut::framework::master_test_suite());
  }

  bool disable_unselected(ut::test_unit& unit) {
    bool runs = unit.p_type == ut::TUT_CASE && roster_.runs(tree_.number_of(unit));
    if (unit.p_type == ut::TUT_SUITE) {
      for (const auto child : Children::to_count(unit)) runs |= disable_unselected(unit_of(child));
    }
    if (!runs) disable(unit);
    return runs;
  }

  void test_unit_start(const ut::test_unit& unit) override {
    if (open_units_.empty()) read_log();
    open_units_.push_back(&unit);
    if (unit.p_type == ut::TUT_SUITE) return enter_phase(unit, "set-up");
    start(feeder_ ? feeder_->assigned() : tree_.number_of(unit));
    is_in_dependency_ = feeder_ && &unit != &tree_.at(feeder_->assigned());
  }

  void test_unit_finish(const ut::test_unit& unit, unsigned long /*elapsed*/) override {
    open_units_.pop_back();
    const ut::test_results& results = ut::results_collector.results(unit.p_id);
    if (unit.p_type == ut::TUT_SUITE) {
      if (results.aborted()) pass_over(unit, set_up_failed);
      // Another host would fare no better with the global fixtures.
      while (results.aborted() && feeder_ && open_units_.empty() && feeder_->feed(unit)) {
        pass_over(unit, set_up_failed);
      }
    } else {
      end_case(unit, results.passed());
    }
    go_on(unit);
  }

  void test_unit_skipped(const ut::test_unit& unit, ut::const_string reason) override {
    if (was_idle_ || !unit.is_enabled()) return;
    const bool is_dependent = text_of(reason).rfind("dependency", 0) == 0;
    pass_over(unit, std::string{is_dependent ? dependency_reason : ""}.append(text_of(reason)));
    go_on(unit);
  }

  void test_unit_timed_out(const ut::test_unit& unit) override {
    if (unit.p_type == ut::TUT_SUITE) fail_at(unit, "The suite took longer than its timeout.");
  }

  void assertion_result(ut::assertion_result result) override {
    if (result == ut::AR_FAILED && !reads_log()) take({"An assertion failed; see the log.", {}});
  }

  void exception_caught(const boost::execution_exception& exception) override {
    if (!reads_log()) take({std::string{text_of(exception.what())}, {}});
  }

  /// Boost.Test has one place for a formatter of another's making, and the program's comes first.
  void read_log() {
    if (ut::unit_test_log.get_formatter(ut::OF_CUSTOM_LOGGER) != nullptr) return;
    reader_ = new LogReader{[this](LogEntry entry) { take(std::move(entry)); }};
    ut::unit_test_log.add_formatter(reader_);
    // The log resets the formatting of its stream, and keeps it until the process ends.
    static auto* const unused = new std::ostringstream;
    ut::unit_test_log.set_stream(ut::OF_CUSTOM_LOGGER, *unused);
    ut::unit_test_log.configure();
  }

  [[nodiscard]] bool reads_log() const {
    return reader_ != nullptr && ut::unit_test_log.get_formatter(ut::OF_CUSTOM_LOGGER) == reader_;
  }

  void take(LogEntry entry) {
    if (is_crashing_) return;
    if (entry.is_failure && is_in_dependency_) {
      dependency_failures_.push_back(std::move(entry));
    } else if (entry.is_failure) {
      roster_.fail(entry.text, entry.file, entry.line);
      // Else it would be withdrawn along with the failures that the test expects.
      if (is_in_test_ && open_units_.back()->p_type == ut::TUT_SUITE) has_fixture_failed_ = true;
    } else if (ut::unit_test_log.get_formatter(ut::OF_CLF)->get_log_level() == ut::log_nothing &&
               !host_.shows_framework_console()) {
      print_remark(entry.file, static_cast<std::size_t>(entry.line), "warning: " + entry.text);
    }
  }

  void fail_at(const ut::test_unit& unit, std::string text) {
    take({std::move(text), std::string{text_of(unit.p_file_name)},
          static_cast<int>(unit.p_line_num)});
  }

  /// A test begins with the first dependency that runs for its sake, and so answers for a crash.
  void start(std::size_t test) {
    if (!std::exchange(is_in_test_, true)) roster_.start(test);
  }

  void end_case(const ut::test_unit& test, bool has_passed) {
    if (feeder_) static_cast<void>(feeder_->take_fed());
    if (!std::exchange(is_in_dependency_, false)) {
      return end(has_passed ? Ending::passed : Ending::failed);
    }
    if (!has_passed) failed_dependencies_.emplace_back(&test, std::move(dependency_failures_));
    dependency_failures_.clear();
  }

  void end(Ending ending) {
    roster_.end(std::exchange(has_fixture_failed_, false) ? Ending::failed : ending);
    is_in_test_ = false;
    // The test that needed them is only skipped, and they may pass in their own turn.
    for (const auto& [test, failures] : std::exchange(failed_dependencies_, {})) {
      host_.enter_phase(path_of(*parent_of(*test)), test->p_name.get() + " (as a dependency)");
      for (const LogEntry& failure : failures)
        roster_.fail(failure.text, failure.file, failure.line);
    }
  }

  /// Reports as skipped the tests in `unit` that Boost.Test has left out.
  void pass_over(const ut::test_unit& unit, std::string_view reason) {
    if (!feeder_) {
      for_each_case(unit_of(unit.p_id), [&](const ut::test_unit& test) {
        roster_.pass_over(tree_.number_of(test), reason);
      });
    } else if (feeder_->take_fed() == &tree_.at(feeder_->assigned())) {
      start(feeder_->assigned());
      host_.skip(reason);
      end(Ending::skipped);
    }
  }

  void go_on(const ut::test_unit& ended) {
    const ut::test_unit* const suite = parent_of(ended);
    if (suite == nullptr) return roster_.close();
    if (feeder_) {
      feeder_->feed(*suite);
    } else if (host_.should_stop() && !std::exchange(has_stopped_, true)) {
      for (const ut::test_unit* open : open_units_) {
        for (const auto child : Children::to_count(*open)) disable(unit_of(child));
      }
    }
    enter_phase(*suite, "tear-down");
  }

  void enter_phase(const ut::test_unit& suite, const std::string& what) {
    if (is_in_test_ || suite.p_fixtures->empty()) return;
    const std::string path = path_of(suite);
    host_.enter_phase(path, (path.empty() ? "Global " : "Suite ") + what);
  }

  Host& host_;
  Roster& roster_;
  bool may_exit_;
  Tree tree_;
  std::optional<Feeder> feeder_;
  LogReader* reader_ = nullptr;  ///< The log owns it.
  std::vector<const ut::test_unit*> open_units_;
  std::vector<LogEntry> dependency_failures_;
  std::vector<std::pair<const ut::test_unit*, std::vector<LogEntry>>> failed_dependencies_;
  bool has_started_ = false;
  bool was_idle_ = false;
  bool is_in_test_ = false;
  bool is_in_dependency_ = false;
  bool has_fixture_failed_ = false;
  bool has_stopped_ = false;
  bool is_crashing_ = false;
};

}  // namespace proctor::boost_test
