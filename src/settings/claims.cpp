#include "settings/claims.hpp"

#include <set>

namespace proctor {

std::string_view keep_for_ever(std::string text) {
  if (text.empty()) return {};
  static auto* const kept = new std::set<std::string>;
  return *kept->insert(std::move(text)).first;
}

}  // namespace proctor
