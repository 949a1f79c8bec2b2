#include <algorithm>
#include <cstdlib>
#include <proctor/adapter.hpp>
#include <string>

#include "os/system.hpp"
#include "settings/claims.hpp"
#include "settings/spelling.hpp"

namespace proctor {
namespace {

bool has_name(std::string_view names, std::string_view name) {
  return std::ranges::count(split(names, "|"), name) > 0;
}

bool is_switched_off(std::string_view argument) {
  const std::size_t equals = argument.find('=');
  if (equals == std::string_view::npos) return false;
  return has_name("0|false|off|no|n", lower_case(argument.substr(equals + 1)));
}

/// Takes in one argument, or one variable as `NAME=value`.
void heed(Role role, std::string_view argument, Request& request, std::string& selection) {
  if (role == Role::selects || role == Role::enables) {
    selection.append(argument).append("\n");
  } else if (role == Role::sums_up && request.one_host_flag.empty()) {
    request.one_host_flag = keep_for_ever(std::string{argument.substr(0, argument.find('='))});
  } else if (role == Role::describes && !is_switched_off(argument)) {
    request.kind = Request::Kind::describe;
  } else if (role == Role::breaks && !is_switched_off(argument) &&
             request.kind == Request::Kind::run) {
    request.kind = Request::Kind::run_in_one_process;
  }
}

}  // namespace

const FrameworkFlag* FlagTable::find(std::string_view name) const noexcept {
  const FrameworkFlag* const flag = std::find_if(
      begin_, end_, [&](const FrameworkFlag& each) { return has_name(each.names, name); });
  return flag == end_ ? nullptr : flag;
}

Request FlagTable::inspect(ClaimFunction claim, const char* const* arguments,
                           std::size_t count) const noexcept {
  Request request;
  std::string selection;
  for (const FrameworkFlag& flag : *this) {
    const char* const value = flag.variable == nullptr ? nullptr : std::getenv(flag.variable);
    if (value != nullptr)
      heed(flag.role, std::string{flag.variable} + "=" + value, request, selection);
  }
  Claims claims{claim};
  for (const std::string_view argument : std::span{arguments, count}) {
    if (argument == "--") break;
    heed(claims.role_of_next(argument), argument, request, selection);
  }
  request.selection = keep_for_ever(std::move(selection));
  return request;
}

Host& become_host(const Framework& framework, int& argc, char**& argv) noexcept {
  Builder builder;
  add_self_registered_extensions(builder);
  return become_host(builder, framework, argc, argv);
}

bool is_debugged() noexcept {
  static const bool is_traced = os::own_status().traced;
  return is_traced;
}

}  // namespace proctor
