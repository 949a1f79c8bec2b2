#include "terminal/rerun_line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "settings/core_options.hpp"
#include "terminal/page.hpp"

namespace proctor {
namespace {

bool needs_no_quotes(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '.' || c == '/' || c == '-' || c == '=' || c == ',' || c == '+';
}

/// A framework's flag that selects, orders, repeats or reports belongs to the whole run. The others
/// may be why the test ran, or why it failed.
bool shapes_whole_run(std::string_view flag) {
  constexpr std::string_view topics[] = {"filter", "shard",  "shuffle", "seed",
                                         "repeat", "output", "result",  "flagfile"};
  const std::string_view name = flag.substr(0, flag.find('='));
  return std::ranges::any_of(
      topics, [&](std::string_view topic) { return name.find(topic) != std::string_view::npos; });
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

RerunLine::RerunLine(const RerunCommand& command, std::span<const std::string> options)
    : before_uid_{shell_quote(command.program)} {
  // With a prefix, Proctor leaves `--` and what precedes it to the program, just as they were
  // typed.
  bool is_past_separator = !command.prefix_only;
  for (const std::string& argument : command.test_arguments) {
    const bool is_frameworks = command.is_frameworks != nullptr && command.is_frameworks(argument);
    if (is_frameworks && shapes_whole_run(argument)) continue;
    is_past_separator = is_past_separator || argument == "--";
    (is_past_separator && !is_frameworks ? after_uid_ : before_uid_) += " " + shell_quote(argument);
  }
  if (!command.prefix_only && !after_uid_.empty()) after_uid_ = " --" + after_uid_;

  const std::string dashes = command.prefix_only ? "--proctor-" : "--";
  for (const std::string& option : options) before_uid_ += " " + shell_quote(dashes + option);
  before_uid_ += " " + dashes + "filter-uid";
}

std::string RerunLine::for_test(std::string_view uid) const {
  const bool reads_as_option = uid.starts_with('-') || uid.starts_with('@');
  return before_uid_ + (reads_as_option ? "=" : " ") + shell_quote(as_value(uid)) + after_uid_;
}

}  // namespace proctor
