#include "selection/tree_filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <proctor/usage_error.hpp>
#include <span>
#include <string>
#include <vector>

#include "settings/spelling.hpp"

namespace proctor {
namespace tree_filter {

constexpr std::size_t depth_limit = 64;

/// The literal pieces around a pattern's stars.
using Pattern = std::vector<std::string>;

bool fits(const Pattern& pattern, std::string_view text) {
  if (pattern.size() == 1) return same_word(text, pattern.front());
  if (!starts_with_word(text, pattern.front())) return false;
  text.remove_prefix(pattern.front().size());
  for (const std::string& piece : std::span{pattern}.subspan(1, pattern.size() - 2)) {
    while (!starts_with_word(text, piece)) {
      if (text.empty()) return false;
      text.remove_prefix(1);
    }
    text.remove_prefix(piece.size());
  }
  return ends_with_word(text, pattern.back());
}

/// A part of a test's path. `Test/0` also goes by `Test`, so that a name selects every instance.
struct Segment {
  std::string_view whole;
  std::string_view generic;
};

std::array<Segment, 4> path_of(std::string_view executable, const TestCase& test) {
  const auto segment = [](std::string_view text) {
    return Segment{text, text.substr(0, text.find('/'))};
  };
  // Prefix/Suite.Test/Value and Prefix/Suite/Type.Test have a prefix; Suite/Type.Test has none.
  const bool has_value = test.name.find('/') != std::string_view::npos;
  const auto slashes = std::count(test.suite.begin(), test.suite.end(), '/');
  const std::size_t suite_at = slashes > (has_value ? 0 : 1) ? test.suite.find('/') + 1 : 0;
  return {segment(executable), segment(test.suite.substr(0, suite_at == 0 ? 0 : suite_at - 1)),
          segment(test.suite.substr(suite_at)), segment(test.name)};
}

struct Expression {
  enum class Kind : std::uint8_t { name, trait, all, any, none };

  Kind kind = Kind::name;
  Pattern pattern{};  ///< For a name, or a trait's key.
  Pattern value{};
  std::vector<Expression> operands{};

  [[nodiscard]] bool holds(const Segment& segment, std::span<const Trait> traits) const {
    const auto is_true = [&](const Expression& operand) { return operand.holds(segment, traits); };
    switch (kind) {
      case Kind::name:
        return fits(pattern, segment.whole) ||
               (segment.generic.size() < segment.whole.size() && fits(pattern, segment.generic));
      case Kind::trait:
        return std::any_of(traits.begin(), traits.end(), [this](const Trait& trait) {
          return fits(pattern, trait.key) && fits(value, trait.value);
        });
      case Kind::all:
        return std::all_of(operands.begin(), operands.end(), is_true);
      case Kind::any:
        return std::any_of(operands.begin(), operands.end(), is_true);
      case Kind::none:
        return std::none_of(operands.begin(), operands.end(), is_true);
    }
    return false;
  }
};

using Kind = Expression::Kind;

Expression negated(Expression operand) {
  Expression negation{.kind = Kind::none};
  negation.operands.push_back(std::move(operand));
  return negation;
}

class Parser {
 public:
  explicit Parser(std::string_view filter) : filter_{filter}, rest_{filter} {}

  /// Returns whether the last segment is `**`.
  bool parse(std::vector<Expression>& segments) {
    if (!rest_.starts_with('/')) refuse("expected '/', as in /*/*/Suite/Test");
    bool any_depth = false;
    while (rest_.starts_with('/')) {
      if (any_depth) refuse("'**' must be the last segment");
      rest_.remove_prefix(1);
      any_depth = rest_ == "**" || rest_.starts_with("**/") || rest_.starts_with("**[");
      // A test without a namespace has an empty segment there.
      segments.push_back(rest_.starts_with('/') ? Expression{.pattern = {""}} : alternatives());
    }
    if (!rest_.empty()) refuse(fmt::format("unexpected {}", in_quotes(rest_.substr(0, 1))));
    return any_depth;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw UsageError{fmt::format("{} at position {} of {}", cause,
                                 filter_.size() - rest_.size() + 1, in_quotes(filter_))};
  }

  bool accept(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse(fmt::format("expected '{}'", token));
  }

  Expression series(Kind kind, std::string_view separator, Expression (Parser::*operand)()) {
    Expression joined{.kind = kind};
    do {
      joined.operands.push_back((this->*operand)());
    } while (accept(separator));
    return joined.operands.size() == 1 ? std::move(joined.operands.front()) : std::move(joined);
  }

  Expression alternatives() { return series(Kind::any, "|", &Parser::conjunction); }
  Expression conjunction() { return series(Kind::all, "&", &Parser::term); }

  Expression term() {
    if (!accept("(")) return in_brackets_ ? comparison() : name();
    if (++depth_ > depth_limit) refuse(fmt::format("more than {} open parentheses", depth_limit));
    Expression inner = accept("!") ? negated(alternatives()) : alternatives();
    expect(")");
    --depth_;
    return inner;
  }

  Expression name() {
    Expression named{.kind = Kind::name, .pattern = pattern("/&|()[]")};
    if (!accept("[")) return named;
    Expression both{.kind = Kind::all};
    both.operands.push_back(std::move(named));
    in_brackets_ = true;
    both.operands.push_back(alternatives());
    in_brackets_ = false;
    expect("]");
    return both;
  }

  Expression comparison() {
    Expression trait{.kind = Kind::trait, .pattern = pattern("&|()[]=")};
    const bool differs = accept("!=");
    if (!differs) expect("=");
    trait.value = pattern("&|()[]");
    return differs ? negated(std::move(trait)) : std::move(trait);
  }

  Pattern pattern(std::string_view enders) {
    const auto ends = [&] {
      const char next = rest_.starts_with("!=") ? '=' : rest_.front();
      return enders.find(next) != std::string_view::npos;
    };
    if (rest_.empty() || ends()) refuse("expected a name or a pattern");
    Pattern pieces(1);
    while (!rest_.empty() && !ends()) {
      if (accept("*")) {
        pieces.emplace_back();
      } else {
        pieces.back() += literal();
      }
    }
    return pieces;
  }

  /// One character, which may be escaped or, in a path, URL-encoded.
  char literal() {
    if (!in_brackets_ && rest_.size() >= 3 && rest_.front() == '%') {
      unsigned char code = 0;
      if (std::from_chars(&rest_[1], rest_.data() + 3, code, 16).ptr == rest_.data() + 3) {
        rest_.remove_prefix(3);
        return static_cast<char>(code);
      }
    }
    if (accept("\\") && rest_.empty()) refuse("expected a character after '\\'");
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    return letter;
  }

  std::string_view filter_;
  std::string_view rest_;
  std::size_t depth_ = 0;
  bool in_brackets_ = false;
};

}  // namespace tree_filter

struct TreeFilter::Segments {
  std::vector<tree_filter::Expression> expressions;
  bool any_depth = false;
};

TreeFilter::TreeFilter(std::string_view filter) {
  auto segments = std::make_shared<Segments>();
  segments->any_depth = tree_filter::Parser{filter}.parse(segments->expressions);
  segments_ = std::move(segments);
}

bool TreeFilter::matches(std::string_view executable, const TestCase& test) const {
  const auto path = tree_filter::path_of(executable, test);
  const auto& [expressions, any_depth] = *segments_;
  if (expressions.size() < path.size() && !any_depth) return false;
  const std::span traits{test.traits, test.trait_count};
  for (std::size_t at = 0; at < std::min(path.size(), expressions.size()); ++at) {
    if (!expressions[at].holds(path[at], traits)) return false;
  }
  // The traits of a `**` count even where the path has ended before it.
  return !any_depth || expressions.size() <= path.size() || expressions.back().holds({}, traits);
}

}  // namespace proctor
