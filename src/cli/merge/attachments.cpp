#include "cli/merge/attachments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <proctor/output.hpp>
#include <proctor/reporting.hpp>

namespace proctor::cli {
namespace {

bool is_below(const std::filesystem::path& file, const std::filesystem::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first ==
         folder.end();
}

/// The reference itself, then, in case the report was moved, ever less of its start.
std::vector<std::filesystem::path> places_to_look(std::string reference,
                                                  const std::filesystem::path& folder) {
  constexpr std::size_t longest_path = 4096;
  if (reference.size() > longest_path || reference.find('\0') != std::string::npos) return {};
  std::vector places{folder / reference};
  std::ranges::replace(reference, '\\', '/');
  places.push_back(folder / reference);
  // A bare name is too likely to be that of another file.
  for (std::size_t slash = reference.find('/'); slash < reference.rfind('/');
       slash = reference.find('/', slash + 1)) {
    places.push_back(folder / reference.substr(slash + 1));
  }
  return places;
}

}  // namespace

void find_attachments(Input& input, const std::filesystem::path& directory) {
  const auto folder = canonical(absolute(input.path).parent_path());
  const auto tree = directory.empty() ? folder : canonical(directory);
  const auto is_lost = [&](Artifact& file) {
    for (const auto& place : places_to_look(file.path.string(), folder)) {
      std::error_code error;
      auto real = canonical(place, error);
      if (!error && (is_below(real, tree) || is_below(real, folder)) &&
          is_regular_file(real, error)) {
        file.path = std::move(real);
        return false;
      }
    }
    input.facts.notes.push_back(
        {Severity::warning,
         fmt::format("{}: the attachment {} is left out: it is no file below {}",
                     input.path.string(), file.path.string(), tree.string()),
         input.facts.finish});
    return true;
  };
  for_each_attachment_list(input.facts, [&](auto& files) { std::erase_if(files, is_lost); });
}

void bring_attachments(RunState& run, const std::filesystem::path& directory) {
  const auto folder = directory / attachment_folder / run.facts().id.substr(0, 8);
  std::map<std::filesystem::path, std::filesystem::path> copies;
  const auto is_lost = [&](Artifact& file) {
    // A folder for each keeps equal names apart, and every name as it is.
    const auto [copy, is_new] = copies.try_emplace(
        file.path, folder / std::to_string(copies.size() + 1) / file.path.filename());
    try {
      if (is_new) link_or_copy_file(file.path, copy->second);
    } catch (const std::system_error& error) {
      copy->second.clear();
      run.add_note(Severity::warning, fmt::format("The attachment {} is left out: {}",
                                                  file.path.string(), error.what()));
    }
    file.path = copy->second;
    return file.path.empty();
  };
  for_each_attachment_list(run.edit_facts(), [&](auto& files) { std::erase_if(files, is_lost); });
}

}  // namespace proctor::cli
