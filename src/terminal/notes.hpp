#pragma once

#include <proctor/run.hpp>
#include <string_view>

#include "terminal/console.hpp"

namespace proctor {

/// Prints a warning or an error on standard error, and in Azure Pipelines also as an issue.
void print_problem(Console& console, Severity severity, std::string_view text);

}  // namespace proctor
