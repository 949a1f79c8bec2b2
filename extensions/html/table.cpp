#include "table.hpp"

#include <array>
#include <charconv>
#include <map>
#include <vector>

namespace proctor::html {
namespace {

/// What neighbouring tests have in common.
struct Place {
  const Executable* executable = nullptr;
  std::string_view suite;
  std::string_view file;
  bool starts_uid = false;  ///< The suite and a dot.

  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr)
};

Place place_of(const Test& test) {
  const std::string_view uid = test.uid;
  return {test.executable, test.suite, test.file,
          uid.starts_with(test.suite) && uid.substr(test.suite.size()).starts_with('.')};
}

/// Numbers values in the order that they come.
template <class Value>
class Numbering {
 public:
  std::int64_t of(const Value& value) {
    if (!values_.empty() && values_[last_] == value) return last_;
    const auto [entry, is_new] = numbers_.try_emplace(value, std::ssize(values_));
    if (is_new) values_.push_back(value);
    return last_ = entry->second;
  }
  [[nodiscard]] const std::vector<Value>& values() const { return values_; }

 private:
  std::map<Value, std::int64_t> numbers_;
  std::vector<Value> values_;
  std::int64_t last_ = 0;
};

/// Each after a comma, in one piece: this is most of the time that a large report takes.
template <std::size_t count>
void write_numbers(const std::array<std::int64_t, count>& numbers, Output& output) {
  constexpr std::size_t longest = 20;
  std::array<char, count*(longest + 1)> text;
  char* end = text.data();
  for (const std::int64_t number : numbers) {
    *end++ = ',';
    end = std::to_chars(end, end + longest, number).ptr;
  }
  output << std::string_view{text.data(), end};
}

}  // namespace

void write_table(const RunFacts& facts, Object& data, Output& output) {
  Numbering<Place> places;
  std::int64_t last_start = 0;
  data.key("table") << "[";
  for (Comma comma; const Result& result : facts.results) {
    const Place place = place_of(result.test);
    const std::string_view uid = result.test.uid;
    const std::int64_t start = microseconds(result.start - facts.start);
    output << comma << ScriptString{uid.substr(place.starts_uid ? place.suite.size() + 1 : 0)};
    write_numbers<6>({places.of(place), result.test.line, static_cast<std::int64_t>(result.outcome),
                      result.host, start - last_start, microseconds(result.duration)},
                     output);
    last_start = start;
  }
  output << "]";

  Numbering<const Executable*> executables;
  for (const Executable& executable : facts.executables) executables.of(&executable);
  data.list("places", places.values(), [&](const Place& place) {
    Object{output}
        .number("executable", executables.of(place.executable))
        .text("suite", place.suite)
        .text("file", place.file)
        .number("startsUid", place.starts_uid)
        .close();
  });
  data.list("executables", executables.values(), [&](const Executable* executable) {
    Object{output}
        .text("name", executable->name)
        .text("path", executable->path.string())
        .text("framework", executable->framework)
        .text("compiler", executable->compiler)
        .text("architecture", executable->architecture)
        .close();
  });
}

}  // namespace proctor::html
