#include "terminal/notes.hpp"

#include <fmt/format.h>

#include <proctor/ci.hpp>

#include "terminal/reporters.hpp"
#include "terminal/surroundings.hpp"

namespace proctor {

void print_problem(Console& console, Severity severity, std::string_view text) {
  const std::string_view kind = severity == Severity::error ? "error" : "warning";
  std::string printed = fmt::format("{}: {}\n", kind, inert_text(text));
  if (surroundings::wants_azure_issues()) {
    printed += fmt::format("##vso[task.logissue type={}]{}\n", kind, azure_escaped(text));
  }
  console.print_error(printed);
}

void print_fatal_error(Console& console, std::string_view message) {
  print_problem(console, Severity::error, message);
}

}  // namespace proctor
