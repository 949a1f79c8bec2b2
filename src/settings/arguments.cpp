#include "settings/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/usage_error.hpp>
#include <utility>

#include "os/file_status.hpp"
#include "settings/core_options.hpp"
#include "settings/response_file.hpp"
#include "settings/values.hpp"

namespace proctor {
namespace {

/// An argument that starts with a dash, taken apart.
struct Spelling {
  std::string_view typed;  ///< Without the value.
  std::string_view name;
  bool is_prefixed = false;
  std::optional<std::string_view> value;
};

std::optional<Spelling> spelling_of(std::string_view argument) {
  if (argument.size() < 2 || argument.front() != '-') return std::nullopt;
  Spelling spelling;
  const std::size_t end = std::min(argument.find('='), argument.find(':'));
  if (end != std::string_view::npos) spelling.value = argument.substr(end + 1);
  spelling.typed = argument.substr(0, end);
  spelling.name = spelling.typed.substr(argument[1] == '-' ? 2 : 1);
  spelling.is_prefixed = starts_with_word(spelling.name, option_prefix);
  if (spelling.is_prefixed) spelling.name.remove_prefix(option_prefix.size());
  if (spelling.name == "?") spelling.name = options::help.name;
  return spelling;
}

/// Removes the quotes that a caller without a shell left around a value.
std::string unquoted(std::string_view value, const Option& option) {
  std::string_view text = trimmed(value);
  const char quote = text.size() >= 2 && text.front() == text.back() ? text.front() : '\0';
  if (quote != '"' && quote != '\'') return std::string{text};
  text = text.substr(1, text.size() - 2);
  if (quote == '\'') {
    if (text.find('\'') == std::string_view::npos) return std::string{text};
    throw UsageError{fmt::format("--{}: {} has a single quote inside single quotes", option.name,
                                 in_quotes(text))};
  }
  constexpr std::string_view escapable = "\\\"$`";
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && at + 1 < text.size() &&
        escapable.find(text[at + 1]) != std::string_view::npos) {
      ++at;
    }
    plain += text[at];
  }
  return plain;
}

/// `--flag='value'` as a shell would pass it. With the quotes, a filter would select no test.
std::string without_single_quotes(std::string_view argument) {
  std::string plain{argument};
  const std::size_t value = plain.find('=') + 1;
  if (value > 0 && value + 1 < plain.size() && plain[value] == '\'' && plain.back() == '\'') {
    plain.pop_back();
    plain.erase(value, 1);
  }
  return plain;
}

class Sorter {
 public:
  Sorter(const Invocation& invocation, const Catalog& catalog, bool is_strict)
      : invocation_{invocation},
        framework_{invocation.framework},
        catalog_{catalog},
        is_strict_{is_strict} {}

  Arguments sort() && {
    for (const std::string_view argument : invocation_.arguments) {
      if (!sorted_.separator && names_response_file(argument)) {
        take_response_file(argument);
      } else {
        take(argument);
      }
    }
    end_values();
    return std::move(sorted_);
  }

 private:
  [[nodiscard]] Claim claim_on(std::string_view argument) const {
    return framework_.claim == nullptr ? Claim{} : framework_.claim(argument);
  }

  [[nodiscard]] bool is_frameworks(std::string_view argument) const {
    return claim_on(argument).role != Role::none;
  }

  /// A name that the framework has too is Proctor's only with one of Proctor's choices.
  [[nodiscard]] static bool is_chosen(const Option* option, std::string_view value) {
    return option != nullptr && std::ranges::any_of(split(option->choices, "|"), [&](auto choice) {
             return same_word(choice, value);
           });
  }

  [[nodiscard]] const Option* option_of(const Spelling& spelling) const {
    if (framework_.prefix_only && !spelling.is_prefixed && spelling.typed != "--help") {
      return nullptr;
    }
    return catalog_.find(spelling.name);
  }

  /// Whether an argument that is no option was meant as one.
  [[nodiscard]] bool is_mistake(const Spelling& spelling) const {
    if (spelling.is_prefixed) return true;
    if (framework_.prefix_only) return false;
    // MTP's --coverage is an ordinary word, and so may be the program's own.
    return (is_mtp_extension_option(spelling.name) &&
            !starts_with_word(spelling.name, "coverage")) ||
           catalog_.is_near_miss(spelling.name);
  }

  [[nodiscard]] bool holds_known_option(const ResponseFile& file) const {
    return std::any_of(file.arguments.begin(), file.arguments.end(), [this](const auto& argument) {
      const auto spelling = spelling_of(argument);
      if (spelling && is_frameworks(argument)) return !framework_.prefix_only;
      return spelling && (option_of(*spelling) != nullptr || is_mistake(*spelling));
    });
  }

  /// Whether the typed options leave no room for arguments of the program's own.
  [[nodiscard]] bool is_plainly_platform() const {
    if (framework_.prefix_only) return false;
    bool has_option = false;
    const auto arguments = invocation_.arguments;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      const std::string_view argument = arguments[at];
      if (argument == "--") break;
      const auto spelling = spelling_of(argument);
      const Option* option = spelling && !is_frameworks(argument) ? option_of(*spelling) : nullptr;
      if (option == &options::dialect) {
        const std::string_view next = at + 1 < arguments.size() ? arguments[at + 1] : "";
        return !same_word(spelling->value.value_or(next), "framework");
      }
      has_option = has_option || (option != nullptr && option != &options::help);
    }
    return has_option;
  }

  void take_response_file(std::string_view argument) {
    const std::string path{argument.substr(1)};
    const bool is_certain = wants_value_ || is_plainly_platform_;
    // Looking into a pipe would take its content from the program that it may be meant for.
    const auto status = os::file_status(path);
    const bool is_missing_rsp = !status && !framework_.prefix_only && ends_with_word(path, ".rsp");
    if (!is_certain && !is_missing_rsp && !(status && status->is_regular)) {
      return take(argument);
    }
    // The strict pass has emptied a pipe.
    if (!is_strict_ && !(status && status->is_regular)) return;
    const ResponseFile file = read_response_file(path);
    if (!is_certain && !holds_known_option(file)) return take(argument);
    if (!file.mistake.empty()) throw UsageError{file.mistake};
    for (const std::string_view each : file.arguments) {
      if (!sorted_.separator && is_frameworks(each)) {
        take(without_single_quotes(each));
      } else {
        take(each);
      }
    }
  }

  void take(std::string_view argument) {
    if (sorted_.separator) {
      sorted_.for_tests.emplace_back(argument);
      return;
    }
    if (take_for_frameworks_flag(argument)) return;
    const auto spelling = spelling_of(argument);
    if (!spelling && wants_value_) return add_value(argument);

    end_values();
    const Claim claim = claim_on(argument);
    const Option* option = spelling ? option_of(*spelling) : nullptr;
    if (argument == "--") {
      sorted_.separator = sorted_.for_tests.size();
    } else if (option != nullptr &&
               (claim.role == Role::none || (spelling->value ? is_chosen(option, *spelling->value)
                                                             : option == &options::help))) {
      return start_option(*option, *spelling);
    } else if (claim.role != Role::none) {
      frameworks_flag_ = {claim.takes_next, spelling && !spelling->value ? option : nullptr};
    } else {
      if (is_strict_ && spelling && is_mistake(*spelling)) refuse_unknown(argument, catalog_);
      if (!sorted_.first_unknown) sorted_.first_unknown = argument;
    }
    sorted_.for_tests.emplace_back(argument);
  }

  /// False unless `argument` is the value of the last one, which the framework claimed.
  bool take_for_frameworks_flag(std::string_view argument) {
    const auto [takes_next, namesake] = std::exchange(frameworks_flag_, {});
    if (is_chosen(namesake, argument)) {
      sorted_.for_tests.pop_back();
      start_option(*namesake, {.typed = {}, .name = namesake->name, .value = argument});
      return true;
    }
    if (takes_next) sorted_.for_tests.emplace_back(argument);
    return takes_next;
  }

  void start_option(const Option& option, const Spelling& spelling) {
    if (is_strict_ && option.takes == Takes::nothing && spelling.value) {
      throw UsageError{
          fmt::format("--{}: takes no value, but got {}", option.name, in_quotes(*spelling.value))};
    }
    if (&option == &options::help) sorted_.for_tests.emplace_back("--help");
    const bool continues_list = option.takes == Takes::texts && !sorted_.options.empty() &&
                                sorted_.options.back().option == &option;
    if (!continues_list) sorted_.options.push_back({.option = &option});
    lacks_value_ = option.takes != Takes::nothing;
    wants_value_ = option.takes != Takes::nothing;
    if (spelling.value && wants_value_) add_value(*spelling.value);
  }

  void add_value(std::string_view value) {
    auto& [option, values] = sorted_.options.back();
    values.push_back(unquoted(value, *option));
    lacks_value_ = false;
    wants_value_ = option->takes == Takes::texts;
  }

  void end_values() {
    wants_value_ = false;
    if (!std::exchange(lacks_value_, false)) return;
    auto& [option, values] = sorted_.options.back();
    if (option->bare.empty()) {
      if (!is_strict_) return sorted_.options.pop_back();
      throw UsageError{fmt::format("--{0}: needs {1} (write --{0}=VALUE if it starts with a dash)",
                                   option->name, expected_value(*option))};
    }
    values.emplace_back(option->bare);
  }

  const Invocation& invocation_;
  const Framework& framework_;
  const Catalog& catalog_;
  const bool is_strict_;
  const bool is_plainly_platform_ = is_plainly_platform();
  Arguments sorted_;
  struct {
    bool takes_next = false;
    const Option* namesake = nullptr;
  } frameworks_flag_;
  bool wants_value_ = false;  ///< The last option can take another value.
  bool lacks_value_ = false;  ///< And has none so far.
};

}  // namespace

bool Arguments::has(const Option& option) const {
  return std::any_of(options.begin(), options.end(),
                     [&option](const TypedOption& typed) { return typed.option == &option; });
}

bool Arguments::has_option_besides_help() const {
  return std::any_of(options.begin(), options.end(),
                     [](const TypedOption& typed) { return typed.option != &options::help; });
}

Arguments sort_arguments(const Invocation& invocation, const Catalog& catalog) {
  return Sorter{invocation, catalog, true}.sort();
}

Arguments sort_despite_mistakes(const Invocation& invocation, const Catalog& catalog) {
  return Sorter{invocation, catalog, false}.sort();
}

void refuse_unknown(std::string_view argument, const Catalog& catalog) {
  constexpr std::string_view hint = "; arguments for the tests go after --";
  const auto spelling = spelling_of(argument);
  if (!spelling)
    throw UsageError{fmt::format("unexpected argument {}{}", in_quotes(argument), hint)};
  if (is_mtp_extension_option(spelling->name)) {
    throw UsageError{fmt::format("{} is an MTP option that no extension of this program provides",
                                 in_quotes(spelling->typed))};
  }
  if (is_dotnet_option(spelling->name)) {
    const bool is_filter = same_word(spelling->name, "filter");
    throw UsageError{fmt::format("{} applies only to .NET{}", in_quotes(spelling->typed),
                                 is_filter ? "; use --filter-uid or --treenode-filter" : hint)};
  }
  const std::string suggestion =
      catalog.nearest(spelling->name).suggestion(spelling->is_prefixed ? "--proctor-" : "--");
  throw UsageError{fmt::format("unknown option {}{}", in_quotes(spelling->typed),
                               suggestion.empty() ? hint : std::string_view{suggestion})};
}

}  // namespace proctor
