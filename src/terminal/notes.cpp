#include "terminal/notes.hpp"

#include <fmt/format.h>

#include "terminal/page.hpp"
#include "terminal/reporters.hpp"
#include "terminal/surroundings.hpp"

namespace proctor {
namespace {

std::string azure_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '%') {
      escaped += "%AZP25";  // The service does not decode %25.
    } else if (c == ';' || c == ']' || c == '\n') {
      escaped += fmt::format("%{:02X}", int{c});
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace

void print_problem(Console& console, Severity severity, std::string_view text) {
  const std::string_view kind = severity == Severity::error ? "error" : "warning";
  Page message;
  message << Lines{text};
  std::string_view lines = message.text();
  if (lines.ends_with('\n')) lines.remove_suffix(1);

  std::string printed = fmt::format("{}: {}\n", kind, lines);
  if (surroundings::wants_azure_issues()) {
    printed += fmt::format("##vso[task.logissue type={}]{}\n", kind, azure_escaped(lines));
  }
  console.print_error(printed);
}

void print_fatal_error(Console& console, std::string_view message) {
  print_problem(console, Severity::error, message);
}

}  // namespace proctor
