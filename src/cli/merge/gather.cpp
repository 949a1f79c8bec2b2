#include "cli/merge/gather.hpp"

#include <algorithm>
#include <map>
#include <proctor/usage_error.hpp>
#include <set>

#include "cli/merge/attachments.hpp"
#include "cli/merge/same_run.hpp"
#include "cli/readers/source.hpp"
#include "settings/spelling.hpp"

namespace proctor::cli {
namespace {

namespace fs = std::filesystem;

bool has_report_ending(const fs::path& file) {
  const std::string ending = lower_case(file.extension().string());
  return ending == ".trx" || ending == ".xml" || ending == ".json";
}

/// A host's journal, the files of a merge, or those of a TRX: `me_box_2026-03-01_10_00_00/In`.
bool holds_no_reports(const fs::path& folder) {
  const std::string name = folder.filename().string();
  if (name != "In") return name.starts_with(".proctor-") || name == attachment_folder;
  std::string shape = folder.parent_path().filename().string();
  std::ranges::replace_if(
      shape, [](char letter) { return letter >= '0' && letter <= '9'; }, '0');
  return shape.find("0000-00-00_00_00_00") != std::string::npos;
}

/// In order of name, following links, and each folder once.
void list_candidates(const fs::path& folder, std::set<fs::path>& visited, Paths& files) {
  if (!visited.insert(canonical(folder)).second) return;
  std::vector<fs::directory_entry> entries{fs::directory_iterator{folder}, {}};
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    std::error_code broken_link;
    if (entry.is_directory(broken_link)) {
      if (!holds_no_reports(entry.path())) list_candidates(entry.path(), visited, files);
    } else if (has_report_ending(entry.path()) && !entry.is_other(broken_link) &&
               !entry.path().filename().native().starts_with("._")) {
      files.push_back(entry.path());
    }
  }
}

class Gatherer {
 public:
  Gatherer(const Paths& outputs, RunState& store) : store_{store} {
    for (const fs::path& output : outputs) outputs_.insert(resolved(output));
  }

  void add(const fs::path& argument) {
    if (!is_directory(argument)) {
      named_.insert(resolved(argument));
      read(argument, {});
      return;
    }
    Paths files;
    std::set<fs::path> visited;
    try {
      list_candidates(argument, visited, files);
    } catch (const fs::filesystem_error& error) {
      errors_.push_back(
          {{}, "cannot read " + error.path1().string() + ": " + error.code().message()});
    }
    bool has_any = false;
    for (const fs::path& file : files) has_any |= read(file, argument);
    if (!has_any) {
      errors_.push_back(
          {{}, argument.string() + " holds no TRX, JUnit, CTRF or GoogleTest report"});
    }
  }

  Gathered finish() {
    for (const fs::path& file : named_) attached_.erase(file);
    std::erase_if(errors_, [&](const auto& error) { return attached_.contains(error.first); });
    if (!errors_.empty()) {
      std::string lines;
      for (const auto& [file, message] : errors_) lines += (lines.empty() ? "" : "\n") + message;
      throw InputError{lines};
    }
    for (Input& input : inputs_) {
      if (attached_.contains(resolved(input.path))) gathered_.others.push_back(input.path);
    }
    std::erase_if(inputs_, [&](Input& input) { return attached_.contains(resolved(input.path)); });
    std::erase_if(gathered_.unread_failures,
                  [&](auto& file) { return attached_.contains(resolved(file)); });
    if (inputs_.empty()) throw InputError{"the reports are all attachments of one another"};
    gathered_.reports = inputs_.size();
    gathered_.runs = one_for_each_run(std::move(inputs_));
    return std::move(gathered_);
  }

 private:
  static fs::path resolved(const fs::path& path) {
    std::error_code error;
    const fs::path real = weakly_canonical(absolute(path), error);
    return error ? path : real;
  }

  /// `directory` is the argument in which the file was found, if any. Returns whether it may be a
  /// report.
  bool read(const fs::path& file, const fs::path& directory) {
    const fs::path real = resolved(file);
    if (outputs_.contains(real)) {
      check_output(file, directory);
      return false;
    }
    if (const auto seen = is_report_.find(real); seen != is_report_.end()) {
      if (seen->second || !directory.empty()) return seen->second;
    }
    try {
      Input& input = inputs_.emplace_back(read_input(file, store_));
      find_attachments(input, directory);
      if (input.is_own) note_attached(input);
    } catch (const NotAReport& error) {
      if (directory.empty()) errors_.emplace_back(real, error.what());
      gathered_.others.push_back(file);
      if (dynamic_cast<const UnreadFailure*>(&error) != nullptr)
        gathered_.unread_failures.push_back(file);
      return is_report_[real] = false;
    } catch (const std::runtime_error& error) {
      errors_.emplace_back(real, error.what());
    }
    return is_report_[real] = true;
  }

  /// A test may attach a report, or broken XML. Only Proctor's own list is believed: in other
  /// reports, a line that a test prints could hide a failed report.
  void note_attached(Input& input) {
    for_each_attachment_list(input.facts, [&](std::vector<Artifact>& files) {
      for (const Artifact& file : files) {
        attached_.insert(file.path);
      }
    });
  }

  /// An earlier merge's output may lie among the inputs. Anything else would be lost.
  void check_output(const fs::path& file, const fs::path& directory) {
    const std::string refusal = file.string() + " is an input, so it cannot be an output";
    try {
      if (directory.empty() || !(fs::is_empty(file) || read_input(file, store_).is_merged())) {
        throw UsageError{refusal};
      }
    } catch (const InputError&) {
      throw UsageError{refusal};
    }
  }

  RunState& store_;
  std::set<fs::path> outputs_;
  std::set<fs::path> named_;
  std::set<fs::path> attached_;
  std::map<fs::path, bool> is_report_;
  std::vector<std::pair<fs::path, std::string>> errors_;
  std::vector<Input> inputs_;
  Gathered gathered_;
};

}  // namespace

Gathered gather(const Paths& arguments, const Paths& outputs, RunState& store) {
  Gatherer gatherer{outputs, store};
  for (const fs::path& argument : arguments) gatherer.add(argument);
  return gatherer.finish();
}

}  // namespace proctor::cli
