#include "settings/config_keys.hpp"

#include <fmt/format.h>

#include <array>
#include <proctor/usage_error.hpp>

#include "settings/core_options.hpp"
#include "settings/values.hpp"

namespace proctor {
namespace {

using Kind = ConfigNode::Kind;

bool is_scalar(const ConfigNode& node) {
  return node.kind == Kind::text || node.kind == Kind::boolean;
}

/// Where a node is: "FILE: a:b", or the variable "a__b".
class Place {
 public:
  explicit Place(const std::filesystem::path& file) : file_{&file} {}

  [[nodiscard]] Place inside(const ConfigNode& node) const {
    Place inner = *this;
    if (!inner.key_.empty()) inner.key_ += is_in_file() ? ":" : "__";
    const std::string shown = in_quotes(node.key);
    inner.key_.append(shown, 1, shown.size() - 2);
    return inner;
  }
  [[nodiscard]] bool is_in_file() const { return !file_->empty(); }
  [[nodiscard]] std::filesystem::path directory() const { return file_->parent_path(); }
  [[nodiscard]] std::string text() const {
    if (!is_in_file()) return key_;
    return key_.empty() ? file_->string() : fmt::format("{}: {}", file_->string(), key_);
  }
  [[nodiscard]] std::string remark(std::string_view cause) const {
    return fmt::format("{}: {}", text(), cause);
  }
  [[noreturn]] void refuse(std::string_view cause) const { throw UsageError{remark(cause)}; }

 private:
  const std::filesystem::path* file_;
  std::string key_;
};

std::vector<ConfigNode>& members_of(ConfigNode& node, const Place& place) {
  if (node.kind != Kind::object && node.kind != Kind::null) place.refuse("must be an object");
  return node.children;
}

std::vector<std::string> values_of(ConfigNode& node, const Option& option, const Place& place) {
  // `true` gives an option whose value may be left out, and `false` turns it off.
  if (!option.bare.empty() && option.takes != Takes::boolean) {
    if (same_word(node.text, "true")) return {std::string{option.bare}};
    if (same_word(node.text, "false")) return {};
  }
  // JSON has one kind of number, and some writers spell 3 as 3.0.
  if (option.takes == Takes::integer && node.text.ends_with(".0"))
    node.text.resize(node.text.size() - 2);
  if (is_scalar(node)) return {std::string{trimmed(node.text)}};
  std::vector<std::string> values;
  values.reserve(node.children.size());
  for (const ConfigNode& item : node.children) {
    if (!is_scalar(item)) place.refuse("a list may hold only strings, numbers and booleans");
    values.emplace_back(trimmed(item.text));
  }
  return values;
}

void read_option(ConfigNode& node, const Place& place, const Catalog& catalog, Layer& layer) {
  const Option* option = catalog.find(node.key);
  if (option == nullptr) {
    if (is_dotnet_option(node.key)) return;
    if (!is_mtp_extension_option(node.key)) {
      const std::string_view name = std::string_view{node.key}.substr(
          std::min(node.key.find_first_not_of('-'), node.key.size()));
      place.refuse("unknown option" + catalog.nearest(name).suggestion());
    }
    if (node.kind != Kind::null && !same_word(node.text, "false")) {
      layer.warnings.push_back(
          place.remark("ignored, because no extension of this program provides this MTP option"));
    }
    return;
  }
  if (option->command_line_only) place.refuse("can only be given on the command line");
  if (node.kind == Kind::object) {
    place.refuse(fmt::format("must be {}, not an object", expected_value(*option)));
  }
  if (!is_scalar(node) && node.children.empty()) return;
  if (find_setting(layer.settings, *option) != nullptr) place.refuse("is there twice");
  layer.settings.push_back(
      checked({.option = option,
               .values = values_of(node, *option, place),
               .source = place.is_in_file() ? Source::file : Source::environment_key,
               .origin = place.text()},
              place.directory()));
}

void read_variable(ConfigNode& node, const Place& place, Layer& layer) {
  if (node.key.empty() || node.key.find_first_of(std::string_view{"=\0", 2}) != std::string::npos) {
    place.refuse("a variable's name cannot be empty, or hold '=' or a NUL character");
  }
  if (!is_scalar(node) && node.kind != Kind::null) {
    place.refuse("must be a string, a number, a boolean or null");
  }
  if (node.text.find('\0') != std::string::npos) place.refuse("holds a NUL character");
  layer.host_environment.push_back({.key = std::move(node.key), .value = std::move(node.text)});
}

/// Unknown keys belong to other programs, but a slip in one of ours must not go unnoticed.
void warn_of_near_miss(const ConfigNode& node, std::span<const std::string_view> known,
                       const Place& place, Layer& layer) {
  NearestSpelling nearest{node.key};
  for (const std::string_view key : known) nearest.consider(key);
  if (nearest.is_within(2)) {
    layer.warnings.push_back(place.remark("unknown key, ignored" + nearest.suggestion()));
  }
}

void read_platform_option(const ConfigNode& node, const Place& place, Layer& layer) {
  static constexpr std::array<std::string_view, 2> keys{"resultDirectory",
                                                        "currentWorkingDirectory"};
  const bool is_results = same_word(node.key, keys[0]);
  if (!is_results && !same_word(node.key, keys[1]))
    return warn_of_near_miss(node, keys, place, layer);
  if (node.kind == Kind::null) return;
  const std::string_view path = trimmed(node.text);
  if (node.kind != Kind::text || path.empty() || path.find('\0') != std::string_view::npos) {
    place.refuse("must be a path");
  }
  (is_results ? layer.result_directory : layer.working_directory) =
      absolute_from(place.directory(), path);
}

/// The keys of an entry of `tests`, which are checked like options.
constexpr Option rule_match{.name = "match", .takes = Takes::text};
constexpr Option rule_retries{.name = "retries", .takes = Takes::integer};
constexpr Option rule_locks{.name = "locks", .takes = Takes::texts};
constexpr Option rule_exclusive{.name = "exclusive", .takes = Takes::boolean};

void read_rule_key(ConfigNode& node, const Place& place, TestRule& rule) {
  const auto values = [&](const Option& option) {
    if (!is_scalar(node) && (node.kind == Kind::object || node.children.empty())) {
      place.refuse(fmt::format("must be {}", expected_value(option)));
    }
    return checked({.option = &option,
                    .values = values_of(node, option, place),
                    .source = Source::file,
                    .origin = place.text()})
        .values;
  };
  if (node.kind == Kind::null) return;
  if (same_word(node.key, "match")) {
    rule.match = values(rule_match).front();
  } else if (same_word(node.key, "timeout")) {
    rule.timeout = parse_duration(values(options::test_timeout).front());
  } else if (same_word(node.key, "retries")) {
    rule.retries = static_cast<int>(parse_integer(values(rule_retries).front()).value_or(0));
  } else if (same_word(node.key, "isolation")) {
    rule.isolation = parse_isolation(values(options::isolation).front());
  } else if (same_word(node.key, "locks")) {
    const bool is_empty_list = node.kind == Kind::list && node.children.empty();
    rule.locks = is_empty_list ? std::vector<std::string>{} : values(rule_locks);
  } else if (same_word(node.key, "exclusive")) {
    rule.exclusive = parse_boolean(values(rule_exclusive).front());
  } else {
    NearestSpelling nearest{node.key};
    for (const char* key : {"match", "timeout", "retries", "isolation", "locks", "exclusive"}) {
      nearest.consider(key);
    }
    place.refuse("unknown key" + nearest.suggestion());
  }
}

void read_rules(ConfigNode& section, const Place& place, Layer& layer) {
  if (section.kind != Kind::list && section.kind != Kind::null) place.refuse("must be a list");
  for (ConfigNode& entry : section.children) {
    entry.key = std::to_string(layer.test_rules.size());
    const Place inside = place.inside(entry);
    TestRule& rule = layer.test_rules.emplace_back();
    for (auto& node : members_of(entry, inside)) read_rule_key(node, inside.inside(node), rule);
    if (rule.match.empty()) inside.refuse(R"(needs "match", such as "Suite.*")");
  }
}

void read_section(ConfigNode& section, const Place& place, const Catalog& catalog, Layer& layer) {
  static constexpr std::array<std::string_view, 5> keys{
      "commandLineOptions", "environmentVariables", "platformOptions", "profiles", "tests"};
  if (same_word(section.key, keys[0])) {
    for (auto& node : members_of(section, place))
      read_option(node, place.inside(node), catalog, layer);
  } else if (same_word(section.key, keys[1])) {
    for (auto& node : members_of(section, place)) read_variable(node, place.inside(node), layer);
  } else if (same_word(section.key, keys[2])) {
    for (auto& node : members_of(section, place))
      read_platform_option(node, place.inside(node), layer);
  } else if (same_word(section.key, keys[3])) {
    place.refuse("a profile cannot hold profiles");
  } else if (same_word(section.key, keys[4]) && place.is_in_file()) {
    read_rules(section, place, layer);
  } else if (catalog.find(section.key) != nullptr && section.kind != Kind::object) {
    layer.warnings.push_back(place.remark("ignored; options go inside commandLineOptions"));
  } else {
    warn_of_near_miss(section, keys, place, layer);
  }
}

Profile read_profile(ConfigNode& node, const Place& place, const Catalog& catalog) {
  Profile profile{.name = node.key, .layer = {}};
  for (ConfigNode& section : members_of(node, place)) {
    read_section(section, place.inside(section), catalog, profile.layer);
  }
  return profile;
}

}  // namespace

Config read_config(ConfigNode root, const std::filesystem::path& file, const Catalog& catalog) {
  const Place top{file};
  if (root.kind != Kind::object) top.refuse("must hold a JSON object");
  Config config;
  for (ConfigNode& section : root.children) {
    const Place place = top.inside(section);
    if (same_word(section.key, "profiles")) {
      for (ConfigNode& node : members_of(section, place)) {
        config.profiles.push_back(read_profile(node, place.inside(node), catalog));
      }
    } else {
      read_section(section, place, catalog, config.layer);
    }
  }
  return config;
}

}  // namespace proctor
