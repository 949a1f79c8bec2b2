#pragma once

#include <string>
#include <string_view>

namespace proctor {

/// Makes `uid` that of a test, in the memory that it already has, and returns it.
inline std::string& spell_uid(std::string& uid, std::string_view suite, std::string_view name) {
  return uid.assign(suite).append(suite.empty() ? "" : ".").append(name);
}

}  // namespace proctor
