#include "terminal/rerun_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "settings/claims.hpp"
#include "settings/core_options.hpp"
#include "settings/state.hpp"
#include "terminal/page.hpp"

namespace proctor {
namespace {

bool needs_no_quotes(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '.' || c == '/' || c == '-' || c == '=' || c == ',' || c == '+';
}

/// A framework's flag that selects, orders, repeats or reports belongs to the whole run. The others
/// may be why the test ran, or why it failed.
bool is_left_out(Role role, RerunLine::Keeps keeps) {
  return role == Role::sums_up || (role == Role::orders && keeps < RerunLine::Keeps::order) ||
         (role == Role::selects && keeps < RerunLine::Keeps::order_and_selection);
}

/// The command line trims a value and then takes off enclosing quotes, so some need a pair to lose.
std::string as_value(std::string_view text) {
  constexpr std::string_view lost_at_the_end = " \t\n\v\f\r\"'";
  const auto is_lost = [&](char c) { return lost_at_the_end.find(c) != std::string_view::npos; };
  if (text.empty() || (!is_lost(text.front()) && !is_lost(text.back()))) return std::string{text};
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
  return quoted + '"';
}

}  // namespace

std::string shell_quote(std::string_view word) {
  if (!word.empty() && std::ranges::all_of(word, needs_no_quotes)) return std::string{word};
  if (inline_text(word) == word) {
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string_view{&c, 1};
    return quoted + "'";
  }
  std::string quoted = "$'";
  for (const char c : word) {
    quoted += needs_no_quotes(c) ? std::string(1, c)
                                 : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return quoted + "'";
}

std::vector<std::string> options_to_repeat(const Settings& settings) {
  std::vector<std::string> repeated;
  for (const Option* option : {&options::config_file, &options::profile}) {
    if (settings.has(*option)) {
      repeated.push_back(fmt::format("{}={}", option->name, settings.text(*option)));
    }
  }
  return repeated;
}

RerunLine::RerunLine(const RerunCommand& command, std::span<const std::string> options, Keeps keeps)
    : dashes_{command.prefix_only ? "--proctor-" : "--"},
      before_uid_{shell_quote(command.program)} {
  // With a prefix, Proctor leaves `--` and what precedes it to the program, just as they were
  // typed.
  bool is_past_separator = !command.prefix_only;
  Claims claims{command.claim};
  for (bool is_programs = false; const std::string& argument : command.test_arguments) {
    if (argument == "--" && command.needs_separator && !std::exchange(is_programs, true)) {
      claims = Claims{nullptr};
      if (!command.prefix_only) continue;
    }
    const Role role = claims.role_of_next(argument);
    const bool is_frameworks = role != Role::none;
    if (is_left_out(role, keeps)) continue;
    is_past_separator = is_past_separator || argument == "--";
    (is_past_separator && !is_frameworks ? after_uid_ : before_uid_) += " " + shell_quote(argument);
  }
  if (!command.prefix_only && !after_uid_.empty()) after_uid_ = " --" + after_uid_;

  if (!command.seed_argument.empty() &&
      !is_left_out(Claims{command.claim}.role_of_next(command.seed_argument), keeps)) {
    before_uid_ += " " + shell_quote(command.seed_argument);
  }
  for (const std::string& option : options) before_uid_ += " " + shell_quote(dashes_ + option);
}

std::string RerunLine::for_test(std::string_view uid) const {
  return with(options::filter_uid.name, std::array{std::string{uid}});
}

std::string RerunLine::with(std::string_view option, std::span<const std::string> values) const {
  std::string line = before_uid_;
  bool takes_more = false;
  for (const std::string& value : values) {
    const bool reads_as_option = value.starts_with('-') || value.starts_with('@');
    if (!takes_more || reads_as_option) line.append(" ").append(dashes_).append(option);
    line.append(reads_as_option ? "=" : " ").append(shell_quote(as_value(value)));
    takes_more = !reads_as_option;
  }
  return line + after_uid_;
}

std::string command_with(const RerunCommand& command, const Settings& settings,
                         std::string_view option, const std::vector<std::string>& values) {
  std::vector<std::string> repeated = options_to_repeat(settings);
  if (option == options::filter_uid.name) {
    // What the config file says of hosts would part the tests.
    for (const Option* parting : {&options::parallel, &options::isolation}) {
      if (!settings.has(*parting)) continue;
      repeated.push_back(fmt::format("{}={}", parting->name, parting->fallback));
    }
    return RerunLine{command, repeated, RerunLine::Keeps::order}.with(option, values);
  }
  for (const Option* selecting : {&options::filter_uid, &options::treenode_filter}) {
    for (const std::string& value : settings.texts(*selecting)) {
      repeated.push_back(fmt::format("{}={}", selecting->name, as_value(value)));
    }
  }
  if (const auto& shard = settings.state().shard) {
    repeated.push_back(fmt::format("shard={}/{}", shard->index, shard->count));
  }
  return RerunLine{command, repeated, RerunLine::Keeps::order_and_selection}.with(option, values);
}

}  // namespace proctor
