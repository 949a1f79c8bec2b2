#pragma once

#include <proctor/framework.hpp>
#include <string>
#include <string_view>

namespace proctor {

/// Gives each of the tests' arguments in turn its role for the framework. A value has its flag's.
class Claims {
 public:
  explicit Claims(ClaimFunction claim) : claim_{claim} {}

  [[nodiscard]] Role role_of_next(std::string_view argument) {
    const bool is_flag = argument.starts_with('-');
    // The program's own flag may have a value too, which is then no filter.
    if (last_.takes_next || (follows_foreign_flag_ && !is_flag)) {
      last_.takes_next = follows_foreign_flag_ = false;
      return last_.role;
    }
    last_ = claim_ == nullptr ? Claim{} : claim_(argument);
    follows_foreign_flag_ =
        is_flag && last_.role == Role::none && argument.find('=') == std::string_view::npos;
    return last_.role;
  }

 private:
  ClaimFunction claim_;
  Claim last_;
  bool follows_foreign_flag_ = false;
};

/// A copy for a `Request`, which lives as long as the process.
[[nodiscard]] std::string_view keep_for_ever(std::string text);

}  // namespace proctor
