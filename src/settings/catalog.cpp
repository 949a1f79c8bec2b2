#include "settings/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <proctor/usage_error.hpp>

#include "settings/core_options.hpp"

namespace proctor {
namespace {

constexpr auto dotnet_options = std::to_array<std::string_view>(
    {"enable-dynamic-extensions", "filter", "settings", "test-parameter"});

constexpr auto mtp_extension_options = std::to_array<std::string_view>({
    "coverage",
    "coverage-output",
    "coverage-output-format",
    "coverage-settings",
    "crash-report",
    "crash-report-if-supported",
    "crash-sequence",
    "crashdump",
    "crashdump-filename",
    "crashdump-type",
    "hangdump",
    "hangdump-filename",
    "hangdump-timeout",
    "hangdump-type",
    "hangdump-type-if-supported",
    "publish-azdo-run-name",
    "publish-azdo-test-results",
    "report-azdo",
    "report-ctrf",
    "report-ctrf-filename",
    "report-gh",
    "report-html",
    "report-html-filename",
    "report-junit",
    "report-junit-filename",
    "report-trx",
    "report-trx-filename",
    "retry-failed-tests",
    "retry-failed-tests-delay",
    "retry-failed-tests-max-percentage",
    "retry-failed-tests-max-tests",
});

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::any_of(names.begin(), names.end(),
                     [name](std::string_view each) { return same_word(each, name); });
}

std::string first_owner(const Option& option, std::span<const Extension* const> extensions) {
  if (std::find(options::all.begin(), options::all.end(), &option) == options::all.end()) {
    for (const Extension* extension : extensions) {
      const auto own = options_of(*extension);
      if (std::find(own.begin(), own.end(), &option) == own.end()) continue;
      return fmt::format("the extension {}", extension->name);
    }
  }
  return "Proctor itself";
}

}  // namespace

Catalog::Catalog(std::span<const Extension* const> extensions)
    : options_{options::all.begin(), options::all.end()} {
  for (const Extension* extension : extensions) {
    for (const Option* option : options_of(*extension)) {
      if (const Option* earlier = find(option->name)) {
        throw UsageError{fmt::format("--{} is declared by both {} and the extension {}",
                                     option->name, first_owner(*earlier, extensions),
                                     extension->name)};
      }
      options_.push_back(option);
    }
  }
}

const Option* Catalog::find(std::string_view name) const {
  for (const Option* option : options_) {
    if (same_word(option->name, name)) return option;
  }
  return nullptr;
}

NearestSpelling Catalog::nearest(std::string_view name) const {
  NearestSpelling nearest{name};
  for (const Option* option : options_) nearest.consider(option->name);
  return nearest;
}

bool Catalog::is_near_miss(std::string_view name) const {
  // Short names are ordinary words, and --outputs or --profiler may well be the program's own.
  constexpr std::size_t one_step_from = 8;
  constexpr std::size_t two_steps_from = 12;
  return std::any_of(options_.begin(), options_.end(), [name](const Option* option) {
    const std::size_t size = option->name.size();
    if (size < one_step_from || name.size() + 2 < size || name.size() > size + 2) return false;
    NearestSpelling nearest{name};
    nearest.consider(option->name);
    return nearest.is_within(size < two_steps_from ? 1 : 2);
  });
}

bool is_dotnet_option(std::string_view name) { return is_among(dotnet_options, name); }

bool is_mtp_extension_option(std::string_view name) {
  return is_among(mtp_extension_options, name) || starts_with_word(name, "report-azdo-") ||
         starts_with_word(name, "report-gh-");
}

}  // namespace proctor
