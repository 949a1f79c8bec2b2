#include "settings/config_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <proctor/output.hpp>
#include <proctor/usage_error.hpp>
#include <set>

#include "settings/spelling.hpp"

namespace proctor {
namespace {

using Kind = ConfigNode::Kind;

constexpr std::size_t depth_limit = 64;

/// Where the string or comment that starts at `at` ends, else `at`.
std::size_t last_of_token(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//")) return std::min(text.find_first_of("\r\n", at), text.size());
  if (rest.starts_with("/*")) return std::min(text.find("*/", at + 2), text.size()) + 1;
  if (!rest.starts_with('"')) return at;
  for (++at; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\\') ++at;
  }
  return at;
}

/// nlohmann/json skips comments, but refuses trailing commas. Spaces keep every position.
void blank_trailing_commas(std::string& text) {
  char previous = ',';
  char* comma = nullptr;
  for (std::size_t at = 0; at < text.size(); at = last_of_token(text, at) + 1) {
    const char letter = text[at];
    if (is_space(letter) || letter == '/') continue;
    if (comma != nullptr && (letter == ']' || letter == '}')) *comma = ' ';
    const bool follows_value = std::string_view{",:[{"}.find(previous) == std::string_view::npos;
    comma = letter == ',' && follows_value ? &text[at] : nullptr;
    previous = letter;
  }
}

class TreeBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  TreeBuilder(std::string_view text, std::string_view file) : text_{text}, file_{file} {}

  bool null() override { return add(Kind::null, {}); }
  bool boolean(bool value) override { return add(Kind::boolean, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override {
    return add(Kind::text, std::to_string(value));
  }
  bool number_unsigned(number_unsigned_t value) override {
    return add(Kind::text, std::to_string(value));
  }
  bool number_float(number_float_t /*value*/, const string_t& written) override {
    return add(Kind::text, written);
  }
  bool string(string_t& value) override { return add(Kind::text, std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    Open& parent = open_.back();
    // http_proxy and HTTP_PROXY are two variables.
    const bool keeps_case = same_word(parent.node->key, "environmentVariables");
    if (!parent.keys.insert(keeps_case ? name : lower_case(name)).second) {
      throw UsageError{fmt::format("{}: the key {} is there twice", file_, in_quotes(name))};
    }
    key_ = std::move(name);
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    refuse_at(std::max<std::size_t>(position, 1) - 1, plain_text(cause.substr(0, 200)));
  }

  [[noreturn]] void refuse_at(std::size_t offset, std::string_view cause) const {
    const std::string_view before = text_.substr(0, offset);
    throw UsageError{fmt::format("{}:{}:{}: not valid JSON: {}", file_,
                                 std::count(before.begin(), before.end(), '\n') + 1,
                                 before.size() - (before.rfind('\n') + 1) + 1, cause)};
  }

  [[nodiscard]] ConfigNode take() { return std::move(root_); }

 private:
  struct Open {
    ConfigNode* node;
    std::size_t depth;
    std::set<std::string> keys;
  };

  /// Makes the node for the next value.
  Open place() {
    if (open_.empty()) return {&root_, 0, {}};
    Open placed{open_.back().node, open_.back().depth, {}};
    const std::string key = std::exchange(key_, {});
    // The user names variables and profiles, and a colon is part of such a name.
    const bool is_name = same_word(placed.node->key, "environmentVariables") ||
                         same_word(placed.node->key, "profiles");
    for (const std::string_view part :
         key.empty() || is_name ? std::vector<std::string_view>{key} : split(key, ":")) {
      if (++placed.depth > depth_limit) {
        throw UsageError{fmt::format("{}: nested more than {} deep", file_, depth_limit)};
      }
      placed.node = &placed.node->children.emplace_back(
          ConfigNode{.key = std::string{part}, .kind = Kind::object});
    }
    return placed;
  }

  bool add(Kind kind, std::string text) {
    ConfigNode& node = *place().node;
    node.kind = kind;
    node.text = std::move(text);
    return true;
  }

  bool open(Kind kind) {
    open_.push_back(place());
    open_.back().node->kind = kind;
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::string_view file_;
  ConfigNode root_;
  std::vector<Open> open_;
  std::string key_;
};

}  // namespace

ConfigNode parse_config(std::string text, std::string_view file) {
  blank_trailing_commas(text);
  TreeBuilder builder{text, file};
  // The library would take a NUL for the end of the text.
  if (const std::size_t nul = text.find('\0'); nul != std::string::npos) {
    builder.refuse_at(nul, "a NUL character; use UTF-8 text");
  }
  nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return builder.take();
}

}  // namespace proctor
