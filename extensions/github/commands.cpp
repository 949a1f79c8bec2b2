#include "commands.hpp"

#include <fmt/format.h>

#include <proctor/ci.hpp>

namespace proctor::github {
namespace {

std::string as_property(std::string_view text) { return percent_escaped(text, "%\n:,"); }

}  // namespace

std::string escaped(std::string_view text) { return percent_escaped(text, "%\n"); }

std::string annotation(std::string_view level, const std::optional<reporter::Place>& place,
                       std::string_view title, std::string_view message) {
  std::string where;
  if (place) where = fmt::format("file={},", as_property(place->file));
  if (place && place->line > 0) where += fmt::format("line={},col=1,", place->line);
  return fmt::format("\n::{} {}title={}::{}\n", level, where, as_property(title), escaped(message));
}

}  // namespace proctor::github
