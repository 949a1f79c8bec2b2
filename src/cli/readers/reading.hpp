#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "cli/readers/input.hpp"
#include "cli/readers/source.hpp"

namespace proctor::cli {

/// The `Input` that a reader is filling, and the rules that are the same for every format.
class Reading {
 public:
  Reading(const Source& source, RunState& store);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] RunFacts& facts() { return input_.facts; }
  [[nodiscard]] bool is_own() const { return input_.is_own; }
  void set_format(Format format) { input_.format = format; }

  /// The input's copy of it. Without a name it is named after its path, or else after the report.
  [[nodiscard]] const Executable* executable(Executable wanted);
  /// Takes one of Proctor's `properties_of` a run, and ignores any other key.
  void set_own_fact(std::string_view key, std::string_view value, std::size_t offset);
  void add_own_note(std::string_view severity, std::string text);
  void set_exit_code(int code);

  /// The report says that its run did not finish. The first reason stands.
  void mark_incomplete(std::string reason);
  /// The report says that its run failed. If no result does, one is added with this reason.
  void mark_failed(std::string reason);
  /// The report's totals claim `declared` tests, and it holds `found`.
  void check_total(std::size_t declared, std::size_t found);
  void warn_of_value(std::size_t offset, std::string_view name, std::string_view value);
  [[noreturn]] void fail(std::size_t offset, std::string_view message) const;

  /// The uid is the suite, a dot and the name, unless the name has them already.
  void name(Test& test, std::string_view suite, std::string_view name);
  [[nodiscard]] std::string_view intern(std::string_view text);
  [[nodiscard]] StoredText keep(std::string_view text);
  void keep_output(Result& result, std::string_view output, std::string_view error);

  [[nodiscard]] Input finish();

 private:
  void fill_in_times();

  const Source& source_;
  RunState& store_;
  Input input_;
  std::map<std::pair<std::string, std::string>, const Executable*> executables_;
  std::string_view last_interned_;
  std::string failure_;
  bool has_warned_ = false;
};

/// Takes one of Proctor's `properties_of` an executable, and ignores any other key.
void set_own_fact(Executable& executable, std::string_view key, std::string_view value);

}  // namespace proctor::cli
