#pragma once

#include <boost/test/execution_monitor.hpp>
#include <boost/test/unit_test_log_formatter.hpp>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace proctor::boost_test {

namespace ut = boost::unit_test;

inline std::string_view text_of(ut::const_string text) { return {text.begin(), text.size()}; }

struct LogEntry {
  std::string text;
  std::string file;
  int line = 0;
  bool is_failure = true;
};

/// Observers learn only that an assertion failed. Its text goes to the log, piece by piece.
class LogReader final : public ut::unit_test_log_formatter {
 public:
  explicit LogReader(std::function<void(LogEntry)> take) : take_{std::move(take)} {}

 private:
  void log_entry_start(std::ostream& /*log*/, const ut::log_entry_data& entry,
                       log_entry_types type) override {
    entry_ = {
        {}, entry.m_file_name, static_cast<int>(entry.m_line_num), type >= BOOST_UTL_ET_ERROR};
  }

  void log_exception_start(std::ostream& /*log*/, const ut::log_checkpoint_data& checkpoint,
                           const boost::execution_exception& exception) override {
    const auto& thrown = exception.where();
    const bool is_located = thrown.m_line_num != 0;
    entry_ = {std::string{text_of(exception.what())},
              std::string{text_of(is_located ? thrown.m_file_name : checkpoint.m_file_name)},
              static_cast<int>(is_located ? thrown.m_line_num : checkpoint.m_line_num)};
    if (!checkpoint.m_message.empty())
      entry_.text += "\n  last checkpoint: " + checkpoint.m_message;
  }

  using unit_test_log_formatter::log_entry_value;
  void log_entry_value(std::ostream& /*log*/, ut::const_string value) override {
    entry_.text += text_of(value);
  }
  void log_entry_context(std::ostream& /*log*/, ut::log_level /*level*/,
                         ut::const_string value) override {
    entry_.text.append("\n  context: ").append(text_of(value));
  }
  void log_entry_finish(std::ostream& /*log*/) override { take_(std::move(entry_)); }
  void log_exception_finish(std::ostream& /*log*/) override { take_(std::move(entry_)); }

  /// The program may set one level for all logs, this one included.
  [[nodiscard]] ut::log_level get_log_level() const override { return ut::log_warnings; }

  void log_start(std::ostream& /*log*/, ut::counter_t /*tests*/) override {}
  void log_finish(std::ostream& /*log*/) override {}
  void log_build_info(std::ostream& /*log*/, bool /*is_wanted*/) override {}
  void test_unit_start(std::ostream& /*log*/, const ut::test_unit& /*unit*/) override {}
  void test_unit_finish(std::ostream& /*log*/, const ut::test_unit& /*unit*/,
                        unsigned long /*elapsed*/) override {}
  void entry_context_start(std::ostream& /*log*/, ut::log_level /*level*/) override {}
  void entry_context_finish(std::ostream& /*log*/, ut::log_level /*level*/) override {}

  std::function<void(LogEntry)> take_;
  LogEntry entry_;
};

}  // namespace proctor::boost_test
