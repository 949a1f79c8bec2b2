#include "settings/config_files.hpp"

#include <fmt/format.h>

#include <proctor/usage_error.hpp>

#include "os/file_status.hpp"
#include "os/system.hpp"
#include "settings/config_keys.hpp"
#include "settings/core_options.hpp"
#include "settings/text_file.hpp"

namespace proctor {
namespace {

struct FoundFile {
  std::filesystem::path path;
  std::optional<os::FileIdentity> identity;  ///< Of the file that was judged to be safe.
};

// Every launch searches, so this works on strings: a `path` allocates for each of its parts.
class Search {
 public:
  Search(const Executable& executable, std::vector<std::string>& warnings)
      : executable_{executable}, warnings_{warnings} {}

  std::vector<FoundFile> run() && {
    const std::string program = executable_.path.generic_string();
    const std::string directory = program.substr(0, program.rfind('/') + 1);
    consider(directory + executable_.name + ".testconfig.json");
    const std::size_t own_files = found_.size();
    walk_up(directory);
    if (found_.size() == own_files) {
      std::error_code error;
      std::string working = std::filesystem::current_path(error).generic_string();
      if (!error) walk_up(working.ends_with('/') ? working : working + '/');
    }
    return std::move(found_);
  }

 private:
  /// `directory` ends with a slash.
  void walk_up(std::string directory) {
    while (!directory.empty() &&
           std::find(visited_.begin(), visited_.end(), directory) == visited_.end()) {
      visited_.push_back(directory);
      consider(directory + "testconfig.json");
      if (os::file_status(directory + ".git")) return;
      directory.pop_back();
      directory.resize(directory.rfind('/') + 1);
    }
  }

  void consider(const std::string& path) {
    const auto status = os::file_status(path);
    if (!status) return;
    if (const std::string_view reason = reason_to_skip(*status); !reason.empty()) {
      warnings_.push_back(fmt::format("{}: skipped, because {}", path, reason));
    } else {
      found_.push_back({.path = path, .identity = status->identity});
    }
  }

  [[nodiscard]] std::string_view reason_to_skip(const os::FileStatus& status) const {
    if (!status.is_regular) return "it is not a regular file";
    if (status.anyone_may_write) return "anyone may write to it (chmod o-w mends that)";
    if (os::is_user_or_root(status.owner)) return {};
    const auto program = os::file_status(executable_.path.string());
    if (program && program->owner == status.owner) return {};
    return "its owner is neither you, root nor the executable's owner";
  }

  const Executable& executable_;
  std::vector<std::string>& warnings_;
  std::vector<std::string> visited_;
  std::vector<FoundFile> found_;
};

void apply_profile(const Setting& choice, std::vector<Config>& configs, ConfigFiles& files) {
  const std::string& name = choice.values.front();
  NearestSpelling nearest{name};
  for (Config& config : configs) {
    for (Profile& profile : config.profiles) {
      if (same_word(profile.name, name)) files.layers.push_back(std::move(profile.layer));
      nearest.consider(profile.name);
    }
  }
  if (!files.layers.empty()) return;
  std::string searched = configs.empty() ? ", because no testconfig.json was found" : "";
  for (const auto& path : files.paths)
    searched += (searched.empty() ? " in " : ", ") + path.string();
  const std::string message = fmt::format("{}: there is no profile {}{}{}", choice.origin,
                                          in_quotes(name), searched, nearest.suggestion());
  // The variable reaches every program of a CI job, also those that have no config file.
  if (choice.source == Source::command_line || !configs.empty()) throw UsageError{message};
  files.warnings.push_back(message);
}

}  // namespace

ConfigFiles read_config_files(const Executable& executable, const Layer& command_line,
                              const Catalog& catalog) {
  ConfigFiles files;
  const Setting* named = find_setting(command_line.settings, options::config_file);
  const std::vector<FoundFile> found = named != nullptr
                                           ? std::vector{FoundFile{named->values.front(), {}}}
                                           : Search{executable, files.warnings}.run();
  std::vector<Config> configs;
  for (const auto& [path, identity] : found) {
    configs.push_back(
        read_config(parse_config(read_text_file(path, identity), path.string()), path, catalog));
    files.paths.push_back(path);
  }

  constexpr const char* profile_variable = "PROCTOR_PROFILE";
  if (const Setting* typed = find_setting(command_line.settings, options::profile)) {
    apply_profile(*typed, configs, files);
  } else if (const auto name = trimmed(os::variable(profile_variable)); !name.empty()) {
    const Setting choice{.option = &options::profile,
                         .values = {std::string{name}},
                         .source = Source::variable,
                         .origin = profile_variable};
    apply_profile(choice, configs, files);
    files.layers.push_back({.settings = {choice}});
  }
  for (Config& config : configs) files.layers.push_back(std::move(config.layer));
  return files;
}

}  // namespace proctor
