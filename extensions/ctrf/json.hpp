#pragma once

#include <proctor/output.hpp>
#include <string_view>
#include <utility>

namespace proctor::ctrf {

/// Writes the members of an object, or the items of an array, with commas between them.
class Members {
 public:
  Members(Output& output, std::string_view opening) : output_{output}, next_{opening} {}
  /// A member of `parent` that is written only if it gets members of its own.
  Members(Members& parent, std::string_view key, std::string_view opening)
      : output_{parent.output_}, next_{opening}, parent_{&parent}, key_{key} {}

  /// The caller writes the value.
  Output& item() {
    if (is_empty_ && parent_ != nullptr) parent_->key(key_);
    is_empty_ = false;
    return output_ << std::exchange(next_, ",");
  }
  /// `name` needs no escaping.
  Output& key(std::string_view name) { return item() << "\"" << name << "\":"; }
  /// Leaves an empty text out.
  void text(std::string_view name, std::string_view value) {
    if (!value.empty()) key(name) << JsonString{value};
  }
  void close(std::string_view closing) {
    if (!is_empty_) {
      output_ << closing;
    } else if (parent_ == nullptr) {
      output_ << next_ << closing;
    }
  }

 private:
  Output& output_;
  std::string_view next_;
  Members* parent_ = nullptr;
  std::string_view key_;
  bool is_empty_ = true;
};

}  // namespace proctor::ctrf
