#pragma once

#include <proctor/output.hpp>
#include <string_view>
#include <utility>

namespace proctor::html {

/// Writes nothing the first time, and then a comma.
class Comma {
 public:
  friend Output& operator<<(Output& output, Comma& comma) {
    return std::exchange(comma.is_due_, true) ? output << "," : output;
  }

 private:
  bool is_due_ = false;
};

/// A JSON object being written. It leaves out members that are empty or zero.
class Object {
 public:
  explicit Object(Output& output) : output_{output} { output_ << "{"; }

  Output& key(std::string_view name) { return output_ << comma_ << "\"" << name << "\":"; }

  Object& text(std::string_view name, std::string_view value) {
    if (!value.empty()) key(name) << ScriptString{value};
    return *this;
  }

  template <class Integer>
  Object& number(std::string_view name, Integer value) {
    if (value != Integer{}) key(name) << static_cast<std::int64_t>(value);
    return *this;
  }

  template <class Items, class Write>
  Object& list(std::string_view name, const Items& items, Write write_item) {
    if (items.empty()) return *this;
    key(name) << "[";
    for (Comma comma; const auto& item : items) {
      output_ << comma;
      write_item(item);
    }
    output_ << "]";
    return *this;
  }

  void close() { output_ << "}"; }

 private:
  Output& output_;
  Comma comma_;
};

/// The page's unit of time.
[[nodiscard]] inline std::int64_t microseconds(Duration duration) {
  return duration / std::chrono::microseconds{1};
}

}  // namespace proctor::html
