#include "cli/merge/combine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace proctor::cli {
namespace {

constexpr std::size_t most_listed = 10;

/// Empty unless all inputs that have the fact agree on it.
std::string agreed(const std::vector<Input>& inputs, std::string RunFacts::*fact) {
  std::set<std::string_view> values;
  for (const Input& input : inputs) values.insert(input.facts.*fact);
  values.erase("");
  return values.size() == 1 ? std::string{*values.begin()} : "";
}

std::string listed(std::vector<std::string> items, std::size_t total, std::string_view separator) {
  if (total > most_listed) {
    items.resize(most_listed);
    items.push_back(fmt::format("and {} more", total - most_listed));
  }
  return fmt::format("{}", fmt::join(items, separator));
}

class Combination {
 public:
  Combination(std::vector<Input>& inputs, RunState& run)
      : inputs_{inputs}, run_{run}, facts_{run.edit_facts()} {}

  void combine() {
    describe_run();
    for (Input& input : inputs_) add(input);
    for (const auto& [suite, shards] : shards_) check_shards(suite.first, suite.second, shards);
    if (!reasons_.empty()) run_.mark_incomplete(listed(reasons_, reasons_.size(), "\n"));
    run_.plan(facts_.counts.finished + not_run_);
    // A failed result may have been left with another format of its run.
    if (!reasons_.empty() && facts_.counts.failed == facts_.counts.excused) {
      run_.add_result(failed_phase(facts_.executables.front(), "Incomplete run", facts_.incomplete,
                                   facts_.finish, run_));
    }
    facts_.output_outside_tests = run_.texts().add(output_.take());
  }

 private:
  void describe_run() {
    const RunFacts& first = inputs_.front().facts;
    facts_.start = first.start;
    facts_.finish = first.finish;
    for (const Input& input : inputs_) {
      facts_.start = std::min(facts_.start, input.facts.start);
      facts_.finish = std::max(facts_.finish, input.facts.finish);
      has_configurations_ |= input.facts.configuration != first.configuration;
    }
    if (!has_configurations_) facts_.configuration = first.configuration;
    facts_.ci = first.ci;
    facts_.user = agreed(inputs_, &RunFacts::user);
    facts_.machine = agreed(inputs_, &RunFacts::machine);
    if (facts_.machine.empty()) facts_.machine = "merged";
  }

  /// A report has one configuration, so with several, each becomes part of its executables' names.
  const Executable* adopt(Executable executable, const RunFacts& from) {
    if (has_configurations_ && !from.configuration.empty()) {
      const std::string suffix = " (" + from.configuration + ")";
      executable.name += suffix;
      executable.path += suffix;
    }
    Executable*& known = executables_[{executable.path.native(), executable.name,
                                       executable.compiler, executable.architecture}];
    if (known == nullptr) known = &facts_.executables.emplace_back(executable);
    if (known->build_id != executable.build_id) known->build_id.clear();
    return known;
  }

  void add(Input& input) {
    RunFacts& from = input.facts;
    std::map<const Executable*, const Executable*> adopted;
    for (const Executable& own : from.executables) adopted[&own] = adopt(own, from);
    // One at a time, so that no result is ever held twice.
    for (; !from.results.empty(); from.results.pop_front()) {
      Result& result = from.results.front();
      set_executable(result, adopted.at(result.test.executable));
      run_.add_result(std::move(result));
    }
    std::ranges::move(from.artifacts, std::back_inserter(facts_.artifacts));
    for (Note& note : from.notes) {
      if (!note.text.starts_with(merge_note)) facts_.notes.push_back(std::move(note));
    }
    output_.append(run_.read(from.output_outside_tests));
    not_run_ += input.not_run;
    if (!from.incomplete.empty()) reasons_.push_back(input.path.string() + ": " + from.incomplete);
    if (from.shard) {
      const Executable* const program = adopted.at(&from.executables.front());
      Shards& shards = shards_[{describe_program(*program, input), from.shard->count}];
      shards.executable = program;
      if (!shards.present.insert(from.shard->index).second) {
        run_.add_note(
            Severity::warning,
            fmt::format("{} is a second run of shard {}/{} of {}; both are counted.",
                        input.path.string(), from.shard->index, from.shard->count, program->name));
      }
    }
  }

  /// Not by its path, which differs from one machine to the next.
  static std::string describe_program(const Executable& program, const Input& input) {
    if (program.path == absolute(input.path).lexically_normal()) return "the tests";
    if (program.compiler.empty()) return program.name;
    return fmt::format("{} ({}, {})", program.name, program.compiler, program.architecture);
  }

  struct Shards {
    const Executable* executable = nullptr;
    std::set<int> present;
  };

  void check_shards(const std::string& program, int count, const Shards& shards) {
    const std::size_t absent = count - shards.present.size();
    if (absent == 0) return;
    std::vector<std::string> missing;
    for (int index = 1; missing.size() < std::min(absent, most_listed); ++index) {
      if (!shards.present.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
    }
    reasons_.push_back(fmt::format("No report was found for shard {} of {}.",
                                   listed(std::move(missing), absent, ", "), program));
    run_.add_result(
        failed_phase(*shards.executable, "Missing shards", reasons_.back(), facts_.finish, run_));
  }

  std::vector<Input>& inputs_;
  RunState& run_;
  RunFacts& facts_;
  bool has_configurations_ = false;
  std::map<std::tuple<std::string, std::string, std::string, std::string>, Executable*>
      executables_;
  std::map<std::pair<std::string, int>, Shards> shards_;  ///< By program and number of shards.
  std::vector<std::string> reasons_;
  std::size_t not_run_ = 0;
  Excerpt output_{output_limit};
};

}  // namespace

void combine(std::vector<Input> inputs, RunState& run) { Combination{inputs, run}.combine(); }

}  // namespace proctor::cli
